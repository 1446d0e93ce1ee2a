package api

import (
	"context"
	"slices"
	"time"

	"pinbox/backend/box"
	"pinbox/backend/driver"
	"pinbox/backend/settings"
	"pinbox/backend/source"
)

func cacheOperations() []Operation {
	return []Operation{
		call("listCache", (*Service).ListCache),
		call("pruneCache", (*Service).PruneCache),
		call("prefetch", (*Service).Prefetch),
	}
}

// CacheEntry is one cached checkout.
type CacheEntry struct {
	Repository string `json:"repository"`
	Ref        string `json:"ref"`
	Commit     string `json:"commit"`
	// Bytes is what it adds to the checkouts that it lies over.
	Bytes     int64     `json:"bytes"`
	Sandboxes int       `json:"sandboxes"`
	LastUsed  time.Time `json:"last_used"`
}

// CacheList is the cache on the current engine.
type CacheList struct {
	Entries    []CacheEntry `json:"entries"`
	Bytes      int64        `json:"bytes"`
	LimitBytes int64        `json:"limit_bytes"`
}

// ListCache lists the cached checkouts, most recently used first.
func (s *Service) ListCache(ctx context.Context, _ Empty) (CacheList, error) {
	preferences, err := settings.Load(s.store)
	if err != nil {
		return CacheList{}, err
	}
	entries, err := s.cache.List(ctx)
	list := CacheList{Entries: make([]CacheEntry, len(entries)), LimitBytes: preferences.CacheLimitBytes}
	for i, entry := range entries {
		list.Bytes += entry.Bytes
		list.Entries[i] = CacheEntry{
			Repository: entry.Pin.Repo.String(), Ref: entry.Pin.ShortRef(), Commit: entry.Pin.Commit,
			Bytes: entry.Bytes, Sandboxes: entry.Sandboxes, LastUsed: entry.LastUsed,
		}
	}
	return list, err
}

// PruneRequest asks to remove all that no sandbox uses.
type PruneRequest struct {
	// All also ends the keeping of deleted sandboxes' unsaved work.
	All bool `json:"all,omitempty"`
}

// Pruned is what a prune removed.
type Pruned struct {
	Checkouts int   `json:"checkouts"`
	Bytes     int64 `json:"bytes"`
	Images    int   `json:"images"`
	// Sandboxes names the deleted sandboxes that can no longer be restored.
	Sandboxes []string `json:"sandboxes"`
}

// PruneCache removes the checkouts, images and networks that no sandbox uses.
func (s *Service) PruneCache(ctx context.Context, request PruneRequest) (Pruned, error) {
	result := Pruned{Sandboxes: []string{}}
	if err := s.sandboxes.Recover(ctx); err != nil {
		return result, err
	}
	if request.All {
		names, err := s.sandboxes.EmptyTrash(ctx)
		if result.Sandboxes = append(result.Sandboxes, names...); err != nil {
			return result, err
		}
	}
	pruned, err := s.driver.Prune(ctx)
	result.Checkouts, result.Bytes, result.Images = pruned.Snapshots, pruned.Bytes, pruned.Images
	return result, err
}

// The bounds of a prefetch. A larger checkout waits for Create.
const (
	prefetchBytes   = 1 << 30
	prefetchTimeout = 10 * time.Minute
	// prefetchGrace lets the Create that closed the sheet take a prefetch over.
	prefetchGrace = time.Second
)

// PrefetchRequest names the checkout that a Create is likely to want.
type PrefetchRequest struct {
	Pin     source.Pin  `json:"pin"`
	Options box.Options `json:"options,omitzero"`
}

// Prefetch fills the cache while the user finishes the form. It runs nothing of the repository's.
// Cancelling it stops the download, unless a sandbox of that commit is being created.
func (s *Service) Prefetch(ctx context.Context, request PrefetchRequest) (Empty, error) {
	if err := s.checkPin(ctx, request.Pin); err != nil {
		return Empty{}, err
	}
	plan, err := s.profiles.Plan(request.Pin, request.Options)
	if err != nil {
		return Empty{}, err
	}
	done := make(chan error, 1)
	s.background.Go(func(background context.Context) {
		working, stop := context.WithTimeout(background, prefetchTimeout)
		defer stop()
		defer context.AfterFunc(ctx, func() {
			if time.Sleep(prefetchGrace); !s.beingCreated(request.Pin) {
				stop()
			}
		})()
		done <- s.fillCache(working, box.Sandbox{Pin: request.Pin, Options: request.Options, Plan: plan})
		s.trimCache(working)
	})
	select {
	case err := <-done:
		return Empty{}, err
	case <-ctx.Done():
		return Empty{}, ctx.Err()
	}
}

func (s *Service) beingCreated(pin source.Pin) bool {
	records, _ := s.store.Sandboxes()
	return slices.ContainsFunc(records, func(record box.Sandbox) bool { return record.Phase == box.Creating && record.Pin == pin })
}

func (s *Service) fillCache(ctx context.Context, likely box.Sandbox) error {
	release, err := s.cache.Reserve(ctx)
	if err != nil {
		return err
	}
	defer release()
	want := driver.Want(likely)
	want.MaxBytes = prefetchBytes
	result, err := s.cache.Get(ctx, want)
	if err != nil {
		return err
	}
	return result.Settle()
}
