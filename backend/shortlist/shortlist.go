// Package shortlist remembers the repositories that the user has starred or used lately.
package shortlist

import (
	"fmt"
	"slices"

	"pinbox/backend/fault"
	"pinbox/backend/source"
	"pinbox/backend/store"
)

// The lengths of the lists.
const (
	MaxRecent     = 8
	MaxFavourites = 50
)

const key = "user"

// Shortlist is both lists. A repository may be in each.
type Shortlist struct {
	// Favourites are in the order in which they were starred.
	Favourites []source.Repo `json:"favourites"`
	// Recent has the latest first.
	Recent []source.Repo `json:"recent"`
}

// Load returns the stored lists.
func Load(db *store.Store) (Shortlist, error) {
	list, _, err := documents(db).Get(key)
	return list, err
}

// Use puts repo first among the recent ones.
func Use(db *store.Store, repo source.Repo) error {
	// Most creations repeat the last repository, and need no write.
	if list, err := Load(db); err != nil || len(list.Recent) > 0 && list.Recent[0] == repo {
		return err
	}
	_, err := documents(db).Update(key, func(list *Shortlist, _ bool) error {
		list.Recent = slices.Insert(without(list.Recent, repo), 0, repo)
		list.Recent = list.Recent[:min(len(list.Recent), MaxRecent)]
		return nil
	})
	return err
}

// Star adds repo to the favourites or, if starred is false, takes it out.
func Star(db *store.Store, repo source.Repo, starred bool) error {
	_, err := documents(db).Update(key, func(list *Shortlist, _ bool) error {
		switch {
		case !starred:
			list.Favourites = without(list.Favourites, repo)
		case list.IsFavourite(repo):
		case len(list.Favourites) >= MaxFavourites:
			return fault.New(fault.Invalid, "too_many_favourites", fmt.Sprintf("There are %d favourites already.", MaxFavourites), "Remove the star from one first.")
		default:
			list.Favourites = append(list.Favourites, repo)
		}
		return nil
	})
	return err
}

// IsFavourite reports whether repo, in any spelling, is starred.
func (l Shortlist) IsFavourite(repo source.Repo) bool {
	return slices.ContainsFunc(l.Favourites, sameAs(repo))
}

func without(repos []source.Repo, repo source.Repo) []source.Repo {
	return slices.DeleteFunc(repos, sameAs(repo))
}

func sameAs(repo source.Repo) func(source.Repo) bool {
	return func(other source.Repo) bool { return other.Key() == repo.Key() }
}

func documents(db *store.Store) store.Documents[Shortlist] {
	return store.Of[Shortlist](db, "shortlist")
}
