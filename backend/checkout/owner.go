package checkout

import (
	"context"
	_ "embed"
	"slices"
	"strconv"
	"strings"

	"pinbox/backend/box"
	"pinbox/backend/docker"
	"pinbox/backend/image"
)

//go:embed scripts/index.sh
var indexFunctions string

// OwnedBy returns a copy of the snapshot with this key that belongs to another user. It is made once:
// a chown in each workspace would copy every file into each. It lies over the copy of an ancestor,
// so that a new commit costs its changes and not the tree.
func (c *Cache) OwnedBy(ctx context.Context, key string, owner box.Owner) (Snapshot, error) {
	original, err := c.find(ctx, key)
	if err != nil {
		return Snapshot{}, err
	}
	if !original.Cached {
		return Snapshot{}, errSnapshotGone
	}
	copied := original.Snapshot
	copied.Key, copied.Owner = ownedKey(copied, owner), owner
	if found, err := c.find(ctx, copied.Key); err != nil || found.Cached {
		return found.Snapshot, err
	}
	base, changes, err := c.ownedAncestor(ctx, original.Layers, owner)
	if err != nil {
		return Snapshot{}, err
	}
	copied.Layers = append([]string{c.randomName("snapshot")}, base...)
	result, err := c.findOrMake(ctx, copied, func(volumes map[string]docker.Volume) (Result, error) {
		own, err := c.createLayer(ctx, copied)
		if err == nil && base == nil {
			copied.Bytes, err = c.copyTree(ctx, original.Layers, own.Name, owner)
		} else if err == nil {
			volumes[own.Name] = own
			copied.Bytes, err = c.copyChanges(ctx, original.Layers, changes, copied, volumes)
		}
		if err != nil {
			_ = (&scratch{cache: c, names: copied.Layers[:1]}).remove(ctx)
		}
		return Result{Snapshot: copied, Settle: settled}, err
	})
	return result.Snapshot, err
}

// ownedKey names the original's layer: the same commit, fetched again, has other packs and times.
func ownedKey(original Snapshot, owner box.Owner) string {
	return image.Digest(original.Key, original.Layers[0], owner)
}

// ownedAncestor returns the layers of the nearest ancestor's copy for owner, and those of layers that
// came after that ancestor. If none has a copy, the root gets one: every later chain starts from it.
func (c *Cache) ownedAncestor(ctx context.Context, layers []string, owner box.Owner) (base, changes []string, err error) {
	all, err := c.records().List()
	for depth := 1; err == nil && depth < len(layers); depth++ {
		i := slices.IndexFunc(all, func(s Snapshot) bool { return slices.Equal(s.Layers, layers[depth:]) })
		if i < 0 {
			continue
		}
		var found Result
		if depth == len(layers)-1 {
			found.Snapshot, err = c.OwnedBy(ctx, all[i].Key, owner)
		} else {
			found, err = c.find(ctx, ownedKey(all[i], owner))
		}
		if found.Layers != nil {
			return found.Layers, layers[:depth], err
		}
	}
	return nil, nil, err
}

// copyChanges fills a copy's own layer with what changes hold of the original, and returns its size.
func (c *Cache) copyChanges(ctx context.Context, original, changes []string, copied Snapshot, volumes map[string]docker.Volume) (int64, error) {
	temporary := &scratch{cache: c}
	defer temporary.remove(ctx) //nolint:errcheck // What is left is swept.
	source, err := temporary.view(ctx, original, volumes, "/source")
	if err != nil {
		return 0, err
	}
	target, err := temporary.stack(ctx, volumes[copied.Layers[0]], copied.Layers[1:], volumes, box.WorkspaceDir)
	if err != nil {
		return 0, err
	}
	return c.finishCopy(ctx, slices.Concat(apart(source), target, Changes(changes...)), SyncScript+`
		cd /workspace
		keep_indexes
		sync_changes "$1"`, layerDir, copied.Owner)
}

// copyTree fills a volume with a snapshot's files, given to owner, and returns their size.
func (c *Cache) copyTree(ctx context.Context, layers []string, volume string, owner box.Owner) (int64, error) {
	mounts, done, err := c.View(ctx, layers, snapshotDir)
	if err != nil {
		return 0, err
	}
	defer done() //nolint:errcheck // What is left is swept.
	return c.finishCopy(ctx, append(mounts, box.Mount{Source: volume, Target: "/copy"}), `
		cp -a --reflink=auto /snapshot/. /copy
		[[ $(stat -c %u:%g /copy/.git) == "$1" ]] && chown "$1" /copy || chown -hR "$1" /copy
		cd /copy`, "/copy", owner)
}

// finishCopy runs a script that makes a copy for owner and ends in its root. It returns the size of
// folder once that is on the disk.
func (c *Cache) finishCopy(ctx context.Context, mounts []box.Mount, script, folder string, owner box.Owner) (int64, error) {
	printed, err := c.AsRoot(ctx, mounts, lfsFunctions+indexFunctions+script+`
		refresh_indexes "$1"
		sync -f "$2" &
		du -sk "$2" | cut -f1
		wait $!`, owner.String(), folder)
	kilobytes, _ := strconv.ParseInt(strings.TrimSpace(printed), 10, 64)
	return kilobytes << 10, err
}
