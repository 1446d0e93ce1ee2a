package sources

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"pinbox/app/api"
	"pinbox/backend/checkout"
	"pinbox/backend/courier"
	"pinbox/backend/docker"
	"pinbox/backend/home"
	"pinbox/backend/image"
	"pinbox/backend/lab"
	"pinbox/backend/lab/githost"
	"pinbox/backend/lock"
	"pinbox/backend/source"
	"pinbox/backend/store"
)

func TestAPrefetchsLimitCoversSubmodulesAndLFS(t *testing.T) {
	w := lab.New(t)
	w.Apply()
	folders, err := home.At(w.Home)
	if err != nil {
		t.Fatal(err)
	}
	db, err := store.Open(t.Context(), folders)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	engine, locks := docker.New(folders.ID), lock.In(folders)
	images := image.New(engine, locks)
	cache := &checkout.Cache{Engine: engine, Images: images, Store: db, Locks: locks, Couriers: &courier.Dispatcher{Engine: engine, Images: images, Locks: locks}}

	large := strings.Repeat("x", 600<<10)
	lib, app := w.Host.Repo("acme/lib"), w.Host.Repo("acme/app")
	commit := app.Commit("main", githost.LFS("large", large), githost.Submodule("lib", "../lib.git", lib.Commit("main", githost.Files{"large": large})))
	want := checkout.Want{Pin: source.Pin{Repo: source.Repo{Host: w.Host.Name, Path: "acme/app"}, Ref: "refs/heads/main", Commit: commit}, MaxBytes: 1 << 20}
	_, err = cache.Get(t.Context(), want)
	if kept, _ := cache.List(t.Context()); err == nil || len(kept) > 0 {
		t.Fatalf("over the limit: %v, and the cache has %+v", err, kept)
	}
	want.MaxBytes *= 2
	result, err := cache.Get(t.Context(), want)
	if err != nil || result.Settle() != nil || len(result.Contents.Submodules) != 1 {
		t.Errorf("under the limit: %+v, %v", result.Contents, err)
	}
}

func TestAPrefetchServesCreateAndCanBeCancelled(t *testing.T) {
	w := lab.New(t)
	watch := w.Watch()
	w.Apply()
	folders, err := home.At(w.Home)
	if err != nil {
		t.Fatal(err)
	}
	service, err := api.Open(t.Context(), folders)
	if err != nil {
		t.Fatal(err)
	}
	defer service.Close()
	commit := w.Host.Repo("acme/app").Commit("main", githost.Files{"a": "a"})
	resolved, err := service.ResolveSource(t.Context(), api.ResolveRequest{Source: "acme/app"})
	if err != nil {
		t.Fatal(err)
	}
	request := api.PrefetchRequest{Pin: resolved.Pin}

	ctx, cancel := context.WithCancel(t.Context())
	mend := w.Host.Intercept(githost.Stall(cancel))
	if _, err := service.Prefetch(ctx, request); !errors.Is(err, context.Canceled) {
		t.Fatalf("a cancelled prefetch gave %v", err)
	}
	w.Eventually("the courier and its volumes to go", func() bool {
		return !slices.ContainsFunc(w.DockerObjects(), func(object string) bool {
			return strings.HasPrefix(object, "container") || strings.HasPrefix(object, "volume")
		})
	})
	mend()

	if _, err := service.Prefetch(t.Context(), request); err != nil {
		t.Fatal(err)
	}
	couriers := len(watch.SentTo(w.Token))
	w.MustPinbox("create", "acme/app", "--name", "app")
	if head, now := w.Shell("app", "git rev-parse HEAD"), len(watch.SentTo(w.Token)); head != commit || now != couriers {
		t.Errorf("HEAD is %s, and the creation needed %d more couriers", head, now-couriers)
	}
}
