package profile

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"pinbox/backend/box"
	"pinbox/backend/fault"
	"pinbox/backend/home"
	"pinbox/backend/lock"
	"pinbox/backend/source"
	"pinbox/backend/store"
)

// Registry is one installation's profiles and workflows. A repository has at most one profile.
type Registry struct {
	Files Files

	db       *store.Store
	profiles store.Documents[Profile]
	locks    lock.Dir
}

// NewRegistry returns the registry. It reads nothing yet.
func NewRegistry(db *store.Store, folders home.Folders) *Registry {
	return &Registry{Files: Files(folders.Config), db: db, profiles: store.Of[Profile](db, "profile"), locks: lock.In(folders)}
}

// List returns the profiles in the order of their ids.
func (r *Registry) List() ([]Profile, error) { return r.profiles.List() }

// Lookup returns the profile whose id is text, if there is one.
func (r *Registry) Lookup(text string) (Profile, bool, error) { return r.profiles.Get(foldID(text)) }

// Get is Lookup for an id that must exist.
func (r *Registry) Get(id string) (Profile, error) {
	p, found, err := r.Lookup(id)
	if err != nil || found {
		return p, err
	}
	// What is no id may be a URL with a token in it, so it is not repeated.
	if err := checkID(foldID(id)); err != nil {
		id = "that id"
	} else {
		id = fmt.Sprintf("the id %q", id)
	}
	return p, fault.New(fault.NotFound, box.CodeNoProfile, "There is no repository with "+id+".",
		"List the repositories to see their ids.").WithCommand("pinbox repo ls")
}

// For returns the repository's profile, if it has one.
func (r *Registry) For(repo source.Repo) (Profile, bool, error) {
	all, err := r.List()
	if at := slices.IndexFunc(all, func(p Profile) bool { return p.Repo.Key() == repo.Key() }); at >= 0 {
		return all[at], true, nil
	}
	return Profile{}, false, err
}

// Applying returns the profile with this id or, when id is empty, the repository's. It is the zero
// Profile where none applies.
func (r *Registry) Applying(id string, repo source.Repo) (Profile, error) {
	if id != "" {
		return r.Get(id)
	}
	p, _, err := r.For(repo)
	return p, err
}

// Credentials returns the rows of the repository's profile.
func (r *Registry) Credentials(repo source.Repo) ([]box.HostCredential, error) {
	p, _, err := r.For(repo)
	return p.SubmoduleCredentials, err
}

// Add stores a new profile. A blank id or name is made from the git URL.
func (r *Registry) Add(ctx context.Context, id string, fields Changes) (Profile, error) {
	return r.save(ctx, func() (Profile, error) {
		p := Profile{ID: foldID(id)}.with(fields)
		if p.ID == "" {
			suggested, err := r.Suggest(p.GitURL)
			if err != nil {
				return p, err
			}
			p.ID = suggested.ID
		}
		if err := checkID(p.ID); err != nil {
			return p, err
		}
		if _, taken, err := r.Lookup(p.ID); err != nil {
			return p, err
		} else if taken {
			return p, fault.New(fault.Conflict, "id_taken", fmt.Sprintf("The id %q is taken.", p.ID), "Choose another id, or edit that repository.")
		}
		return r.checked(p, Profile{})
	})
}

// Update changes a profile. changes is given the profile as it is now.
func (r *Registry) Update(ctx context.Context, id string, changes func(Profile) Changes) (Profile, error) {
	return r.save(ctx, func() (Profile, error) {
		old, err := r.Get(id)
		if err != nil {
			return old, err
		}
		return r.checked(old.with(changes(old)), old)
	})
}

// Remove forgets a profile. Its files, secrets and sandboxes stay.
func (r *Registry) Remove(ctx context.Context, id string) error {
	release, err := r.locks.Exclusive(ctx, lockName)
	if err != nil {
		return err
	}
	defer release()
	p, err := r.Get(id)
	if err != nil {
		return err
	}
	return r.profiles.Delete(p.ID)
}

const lockName = "profiles"

// save holds a lock in place of a transaction, because the checks read other profiles and files.
func (r *Registry) save(ctx context.Context, prepare func() (Profile, error)) (Profile, error) {
	release, err := r.locks.Exclusive(ctx, lockName)
	if err != nil {
		return Profile{}, err
	}
	defer release()
	p, err := prepare()
	if err != nil {
		return Profile{}, err
	}
	return p, r.profiles.Put(p.ID, p)
}

func foldID(id string) string { return strings.ToLower(strings.TrimSpace(id)) }
