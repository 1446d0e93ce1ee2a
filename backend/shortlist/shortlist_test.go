package shortlist

import (
	"fmt"
	"slices"
	"testing"

	"pinbox/backend/fault"
	"pinbox/backend/home"
	"pinbox/backend/source"
	"pinbox/backend/store"
)

func open(t *testing.T) *store.Store {
	folders, err := home.At(t.TempDir())
	must(t, err)
	db, err := store.Open(t.Context(), folders)
	must(t, err)
	t.Cleanup(func() { _ = db.Close() })
	return db
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func repo(name any) source.Repo {
	return source.Repo{Host: "github.com", Path: fmt.Sprint("acme/", name)}
}

func TestRecentKeepsTheLatestOnceEach(t *testing.T) {
	db := open(t)
	for _, name := range []any{1, 2, "app", 3, 4, 5, 6, 7, 8, "App", "App"} {
		must(t, Use(db, repo(name)))
	}
	list, err := Load(db)
	must(t, err)
	want := []source.Repo{repo("App"), repo(8), repo(7), repo(6), repo(5), repo(4), repo(3), repo(2)}
	if !slices.Equal(list.Recent, want) {
		t.Errorf("got %v", list.Recent)
	}
}

func TestFavourites(t *testing.T) {
	db := open(t)
	must(t, Star(db, repo("app"), true))
	must(t, Star(db, repo("APP"), true))
	for n := 1; n < MaxFavourites; n++ {
		must(t, Star(db, repo(n), true))
	}
	if err := Star(db, repo("more"), true); fault.Code(err) != "too_many_favourites" {
		t.Errorf("past the limit: %v", err)
	}
	must(t, Star(db, repo("App"), false))
	list, err := Load(db)
	must(t, err)
	if len(list.Favourites) != MaxFavourites-1 || list.IsFavourite(repo("app")) || list.Favourites[0] != repo(1) {
		t.Errorf("got %v", list.Favourites)
	}
}
