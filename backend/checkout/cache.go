// Package checkout turns a pin into a snapshot, a checkout that never changes again, and gives each
// sandbox a copy-on-write workspace over one.
package checkout

import (
	"context"
	"slices"
	"time"

	"pinbox/backend/box"
	"pinbox/backend/courier"
	"pinbox/backend/credential"
	"pinbox/backend/docker"
	"pinbox/backend/image"
	"pinbox/backend/lock"
	"pinbox/backend/source"
	"pinbox/backend/store"
)

// format is part of every snapshot's identity. Raise it when a checkout's contents change.
const format = 4

// maxLayers bounds a chain of snapshots, and with it the mounts of a sandbox.
const maxLayers = 6

// Cache is the snapshots on the current engine.
type Cache struct {
	Engine      *docker.Engine
	Images      *image.Builder
	Couriers    *courier.Dispatcher
	Credentials credential.Source
	Store       *store.Store
	Locks       lock.Dir
}

// Want says which checkout is wanted.
type Want struct {
	Pin source.Pin
	// Depth is as in box.Options.
	Depth   int
	SkipLFS bool
	// MaxBytes, if set, fails a checkout that is larger. It is no part of a snapshot's identity.
	MaxBytes int64
}

// Snapshot is a verified checkout.
type Snapshot struct {
	Key string `json:"key"`
	// Family is shared by the snapshots that differ only in ref and commit, and so can be layered.
	Family string     `json:"family"`
	Engine string     `json:"engine"`
	Pin    source.Pin `json:"pin"`
	// Layers are volumes, topmost first. The first is the snapshot's own; the rest are its ancestors'.
	Layers   []string     `json:"layers"`
	Owner    box.Owner    `json:"owner"`
	Contents box.Contents `json:"contents"`
	// Bytes is the size of its own layer.
	Bytes    int64     `json:"bytes"`
	Created  time.Time `json:"created"`
	LastUsed time.Time `json:"last_used"`
}

// Result is a snapshot and how it was come by.
type Result struct {
	Snapshot
	Cached bool
	// Settle returns once the courier and its temporary volumes are gone.
	Settle func() error
}

func settled() error { return nil }

// Reserve keeps the cache from being pruned until release is called. Hold it from asking for a
// snapshot until a workspace uses it.
func (c *Cache) Reserve(ctx context.Context) (lock.Release, error) {
	return c.Locks.Shared(ctx, cacheLock)
}

const cacheLock = "cache"

// Get returns the wanted snapshot. It borrows a token only if it has to fetch.
func (c *Cache) Get(ctx context.Context, want Want) (Result, error) {
	snapshot, err := c.identify(ctx, want)
	if err != nil {
		return Result{}, err
	}
	return c.findOrMake(ctx, snapshot, func(volumes map[string]docker.Volume) (Result, error) {
		if adopted, ok := c.adopt(ctx, snapshot, volumes); ok {
			return Result{Snapshot: adopted, Cached: true, Settle: settled}, nil
		}
		return c.build(ctx, want, snapshot, volumes)
	})
}

func (c *Cache) identify(ctx context.Context, want Want) (Snapshot, error) {
	identity, err := c.Engine.Identity(ctx)
	if err != nil {
		return Snapshot{}, err
	}
	overlay, err := c.Overlay(ctx)
	if err != nil {
		return Snapshot{}, err
	}
	if want.Depth == 0 {
		want.Depth = 1
	}
	credentials, err := c.Credentials.Identity(want.Pin.Repo)
	if err != nil {
		return Snapshot{}, err
	}
	family := image.Digest(format, identity.Endpoint, overlay, want.Pin.Repo.Key(), want.Depth, want.SkipLFS, credentials)
	return Snapshot{
		Key: image.Digest(family, want.Pin.Ref, want.Pin.Commit), Family: family, Engine: identity.Endpoint,
		Pin: want.Pin, Owner: box.DefaultOwner,
	}, nil
}

// findOrMake lets one process at a time make a family's snapshots, so that one fetch serves all who
// want a commit.
func (c *Cache) findOrMake(ctx context.Context, wanted Snapshot, build func(map[string]docker.Volume) (Result, error)) (Result, error) {
	if found, err := c.find(ctx, wanted.Key); err != nil || found.Cached {
		return found, err
	}
	release, err := c.Locks.Exclusive(ctx, "snapshot-"+wanted.Family)
	if err != nil {
		return Result{}, err
	}
	defer release()
	if found, err := c.find(ctx, wanted.Key); err != nil || found.Cached {
		return found, err
	}
	volumes, err := c.Engine.Volumes(ctx, docker.LabelRole+"="+roleSnapshot)
	if err != nil {
		return Result{}, err
	}
	made, err := build(volumes)
	if err != nil {
		return Result{}, err
	}
	made.Created, made.LastUsed = time.Now(), time.Now()
	if err := c.records().Put(made.Key, made.Snapshot); err != nil {
		_ = made.Settle()
		return Result{}, err
	}
	return made, nil
}

// find returns a result that is not Cached if the snapshot is unknown or has lost a layer.
func (c *Cache) find(ctx context.Context, key string) (Result, error) {
	snapshot, recorded, err := c.records().Get(key)
	if err != nil || !recorded {
		return Result{}, err
	}
	volumes, err := c.Engine.NamedVolumes(ctx, snapshot.Layers...)
	if err != nil || len(absent(snapshot.Layers, volumes)) > 0 {
		return Result{}, err
	}
	snapshot.LastUsed = time.Now()
	return Result{Snapshot: snapshot, Cached: true, Settle: settled}, c.records().Put(key, snapshot)
}

// parentLayers chooses what a new snapshot is fetched over: the newest of its family, on the same
// ref if there is one. A pull request's snapshot is never a parent. Nor does it lie over submodules,
// which it may not be allowed: root in a sandbox can read every layer.
func parentLayers(wanted Snapshot, all []Snapshot, volumes map[string]docker.Volume) []string {
	var parent *Snapshot
	bytes, plain := map[string]int64{}, map[string]bool{}
	for _, snapshot := range all {
		bytes[snapshot.Layers[0]], plain[snapshot.Layers[0]] = snapshot.Bytes, len(snapshot.Contents.Submodules) == 0
	}
	for i, candidate := range all {
		if !wanted.Pin.Trusted() && slices.ContainsFunc(candidate.Layers, func(layer string) bool { return !plain[layer] }) {
			continue
		}
		usable := candidate.Family == wanted.Family && candidate.Owner == wanted.Owner && candidate.Pin.Trusted()
		if usable && len(absent(candidate.Layers, volumes)) == 0 && (parent == nil || nearer(candidate, *parent, wanted.Pin)) {
			parent = &all[i]
		}
	}
	if parent == nil {
		return nil
	}
	if len(parent.Layers) < maxLayers {
		return parent.Layers
	}
	// A full chain starts again from its root, which costs the changes since then and not a copy of
	// the tree. Once those are half of the tree, a fresh checkout is the better root.
	root, first := parent.Layers[maxLayers-1], parent.Layers[maxLayers-2]
	if bytes[first] > bytes[root]/2 {
		return nil
	}
	return []string{root}
}

func nearer(a, b Snapshot, pin source.Pin) bool {
	if sameA, sameB := a.Pin.Ref == pin.Ref, b.Pin.Ref == pin.Ref; sameA != sameB {
		return sameA
	}
	return a.Created.After(b.Created)
}

func (c *Cache) records() store.Documents[Snapshot] { return store.Of[Snapshot](c.Store, "snapshots") }

func absent(names []string, volumes map[string]docker.Volume) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		_, exists := volumes[name]
		return exists
	})
}
