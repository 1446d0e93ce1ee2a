package checkout

import (
	"context"
	"slices"
	"strings"
	"time"

	"pinbox/backend/docker"
	"pinbox/backend/fault"
	"pinbox/backend/lock"
	"pinbox/backend/source"
)

// pruneWaitsFor is how long a prune waits for the creations that are under way.
const pruneWaitsFor = 2 * time.Minute

// Entry is a snapshot in a listing.
type Entry struct {
	Snapshot
	// Sandboxes is how many workspaces lie over it, directly or through later snapshots.
	Sandboxes int
}

// Freed is what a prune removed.
type Freed struct {
	Snapshots int
	Bytes     int64
}

// List returns the snapshots on the current engine, most recently used first.
func (c *Cache) List(ctx context.Context) ([]Entry, error) {
	entries, _, err := c.inventory(ctx)
	return slices.DeleteFunc(entries, func(e Entry) bool { return e.Layers == nil }), err
}

// inventory also returns the snapshot volumes that nothing refers to. A record that has lost a
// layer comes with none.
func (c *Cache) inventory(ctx context.Context) ([]Entry, []docker.Volume, error) {
	identity, err := c.Engine.Identity(ctx)
	if err != nil {
		return nil, nil, err
	}
	records, err := c.records().List()
	if err != nil {
		return nil, nil, err
	}
	volumes, err := c.Engine.Volumes(ctx)
	if err != nil {
		return nil, nil, err
	}
	// Use is read from the engine, so that it holds when the database is lost.
	users, referred := map[string]int{}, map[string]bool{}
	for _, volume := range volumes {
		for layer := range strings.SplitSeq(volume.Labels[labelLayers], ",") {
			users[layer]++
			referred[layer] = true
		}
	}
	var entries []Entry
	for _, snapshot := range records {
		whole := len(absent(snapshot.Layers, volumes)) == 0
		if !whole && snapshot.Engine != identity.Endpoint {
			continue
		}
		entry := Entry{Snapshot: snapshot, Sandboxes: users[snapshot.Layers[0]]}
		if !whole {
			entry.Layers = nil
		}
		for _, layer := range entry.Layers {
			referred[layer] = true
		}
		entries = append(entries, entry)
	}
	slices.SortFunc(entries, func(a, b Entry) int { return b.LastUsed.Compare(a.LastUsed) })
	var strays []docker.Volume
	for name, volume := range volumes {
		if volume.Labels[docker.LabelRole] == roleSnapshot && !referred[name] {
			strays = append(strays, volume)
		}
	}
	return entries, strays, nil
}

// Seize waits until nothing is being created, and keeps it so until release is called.
func (c *Cache) Seize(ctx context.Context) (lock.Release, error) {
	limited, cancel := context.WithTimeout(ctx, pruneWaitsFor)
	defer cancel()
	release, err := c.Locks.Exclusive(limited, cacheLock)
	if err != nil && ctx.Err() == nil {
		err = fault.New(fault.Conflict, "cache_busy", "A sandbox is still being created.", "Prune again when it is ready.")
	}
	return release, err
}

// Shrink removes snapshots that no sandbox uses, least recently used first, until the cache takes at
// most limit bytes. The caller has seized the cache.
func (c *Cache) Shrink(ctx context.Context, limit int64) (Freed, error) {
	var freed Freed
	if err := c.removeStrays(ctx, nil); err != nil {
		return freed, err
	}
	entries, err := c.List(ctx)
	if err != nil {
		return freed, err
	}
	for _, victim := range victims(entries, limit) {
		// The record goes first: a volume without one is a stray, and is swept.
		if err := c.records().Delete(victim.Key); err != nil {
			return freed, err
		}
		if err := c.Engine.RemoveVolume(ctx, victim.Layers[0]); err != nil {
			return freed, err
		}
		freed.Snapshots++
		freed.Bytes += victim.Bytes
	}
	return freed, nil
}

// victims chooses what to evict from entries, which are most recently used first. A snapshot goes
// only after all those that lie over it.
func victims(entries []Entry, limit int64) []Entry {
	var total int64
	above := map[string]int{}
	for _, entry := range entries {
		total += entry.Bytes
		for _, layer := range entry.Layers[1:] {
			above[layer]++
		}
	}
	var chosen []Entry
	left := slices.Clone(entries)
	slices.Reverse(left)
	for total > limit || limit == 0 {
		i := slices.IndexFunc(left, func(e Entry) bool { return e.Sandboxes == 0 && above[e.Layers[0]] == 0 })
		if i < 0 {
			break
		}
		total -= left[i].Bytes
		for _, layer := range left[i].Layers[1:] {
			above[layer]--
		}
		chosen = append(chosen, left[i])
		left = slices.Delete(left, i, i+1)
	}
	return chosen
}

// Trim shrinks the cache to limit if it is larger and nothing is being created. While the cache
// fits, it costs no call to the engine.
func (c *Cache) Trim(ctx context.Context, limit int64) error {
	records, err := c.records().List()
	var total int64
	for _, snapshot := range records {
		total += snapshot.Bytes
	}
	if err != nil || total <= limit {
		return err
	}
	return c.whenIdle(func() error {
		_, err := c.Shrink(ctx, limit)
		return err
	})
}

// Sweep removes the volumes of checkouts that were cut short, except those that pending may adopt.
func (c *Cache) Sweep(ctx context.Context, pending []source.Pin) error {
	return c.whenIdle(func() error { return c.removeStrays(ctx, pending) })
}

func (c *Cache) whenIdle(work func() error) error {
	release, idle := c.Locks.Try(cacheLock)
	if !idle {
		return nil
	}
	defer release()
	return work()
}

func (c *Cache) removeStrays(ctx context.Context, pending []source.Pin) error {
	entries, strays, err := c.inventory(ctx)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if entry.Layers == nil {
			if err := c.records().Delete(entry.Key); err != nil {
				return err
			}
		}
	}
	for _, volume := range strays {
		if snapshot, _ := labelled(volume); !slices.Contains(pending, snapshot.Pin) {
			if err := c.Engine.RemoveVolume(ctx, volume.Name); err != nil {
				return err
			}
		}
	}
	return nil
}
