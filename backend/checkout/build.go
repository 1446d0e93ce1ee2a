package checkout

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"sync"

	"pinbox/backend/box"
	"pinbox/backend/docker"
)

// labelSnapshot holds a snapshot's record as it was before the fetch.
const labelSnapshot = "pinbox.snapshot"

// build makes a snapshot in a new volume, over its nearest relative if there is one.
func (c *Cache) build(ctx context.Context, want Want, snapshot Snapshot, volumes map[string]docker.Volume) (_ Result, err error) {
	all, err := c.records().List()
	if err != nil {
		return Result{}, err
	}
	overlay, err := c.Overlay(ctx)
	if err != nil {
		return Result{}, err
	}
	parent := parentLayers(snapshot, all, volumes)
	snapshot.Layers = []string{c.randomName("snapshot")}
	if overlay {
		snapshot.Layers = append(snapshot.Layers, parent...)
	}
	temporary := &scratch{cache: c}
	defer func() {
		if err != nil {
			temporary.names = append(temporary.names, snapshot.Layers[0])
			_ = temporary.remove(ctx)
		}
	}()
	own, err := c.createLayer(ctx, snapshot)
	if err != nil {
		return Result{}, err
	}
	mounts := []box.Mount{{Source: own.Name, Target: snapshotDir, Seed: true}}
	if overlay && parent != nil {
		if mounts, err = temporary.stack(ctx, own, parent, volumes, snapshotDir); err != nil {
			return Result{}, err
		}
	} else if parent != nil {
		mounts = append(mounts, box.Mount{Source: parent[0], Target: "/parent", ReadOnly: true})
	}
	carrier, err := c.Couriers.OpenDirect(ctx, mounts...)
	if err != nil {
		return Result{}, err
	}
	if err := c.fetch(ctx, carrier, want, &snapshot); err != nil {
		_ = carrier.Close()
		return Result{}, err
	}
	// The token is gone already, so the sandbox is made while the courier is taken down.
	settle := sync.OnceValue(func() error { return errors.Join(carrier.Close(), temporary.remove(ctx)) })
	go settle() //nolint:errcheck // The caller gets the same result.
	return Result{Snapshot: snapshot, Settle: settle}, nil
}

func (c *Cache) createLayer(ctx context.Context, snapshot Snapshot) (docker.Volume, error) {
	snapshot.Contents = box.Contents{}
	label, err := json.Marshal(snapshot)
	if err != nil {
		return docker.Volume{}, err
	}
	return c.Engine.CreateVolume(ctx, snapshot.Layers[0], map[string]string{docker.LabelRole: roleSnapshot, labelSnapshot: string(label)}, nil)
}

// stack returns the mounts that show parent at target, with all changes going to own.
func (s *scratch) stack(ctx context.Context, own docker.Volume, parent []string, volumes map[string]docker.Volume, target string) ([]box.Mount, error) {
	work, err := s.volume(ctx, nil)
	if err != nil {
		return nil, err
	}
	merged, err := s.volume(ctx, overlayOptions(parent, volumes, own, work))
	return append(guards(append(slices.Clone(parent), work.Name)),
		box.Mount{Source: own.Name, Target: layerDir, ReadOnly: true, Seed: true},
		box.Mount{Source: merged.Name, Target: target},
	), err
}

func labelled(volume docker.Volume) (Snapshot, bool) {
	var snapshot Snapshot
	return snapshot, json.Unmarshal([]byte(volume.Labels[labelSnapshot]), &snapshot) == nil && len(snapshot.Layers) > 0
}

// adopt looks for a checkout that was finished and never recorded, after a crash or the loss of the
// database. Its ready marker and its HEAD must both match. No token is involved.
func (c *Cache) adopt(ctx context.Context, wanted Snapshot, volumes map[string]docker.Volume) (Snapshot, bool) {
	recorded, _ := c.records().List() // Without them, the marker still decides.
	for _, volume := range volumes {
		found, ok := labelled(volume)
		if !ok || found.Key != wanted.Key || len(absent(found.Layers, volumes)) > 0 {
			continue
		}
		// An incomplete checkout has the wanted key in its label, and another in its record.
		if slices.ContainsFunc(recorded, func(known Snapshot) bool { return known.Layers[0] == volume.Name }) {
			continue
		}
		temporary := &scratch{cache: c}
		mounts, err := temporary.view(ctx, found.Layers, volumes, snapshotDir)
		var printed string
		if err == nil {
			printed, err = c.AsRoot(ctx, mounts, `cd /snapshot/.git; [[ $(<HEAD) == "$1" ]]; cat pinbox-ready`, found.Pin.Commit)
		}
		_ = temporary.remove(ctx)
		if err == nil && readMarker([]byte(printed), &found) == nil {
			return found, true
		}
	}
	return Snapshot{}, false
}
