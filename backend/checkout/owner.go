package checkout

import (
	"context"
	"strconv"
	"strings"

	"pinbox/backend/box"
	"pinbox/backend/docker"
	"pinbox/backend/image"
)

// OwnedBy returns a copy of the snapshot with this key that belongs to another user. It is made once:
// a chown in each workspace would copy every file into each.
func (c *Cache) OwnedBy(ctx context.Context, key string, owner box.Owner) (Snapshot, error) {
	original, _, err := c.find(ctx, key)
	if err != nil {
		return Snapshot{}, err
	}
	if !original.Cached {
		return Snapshot{}, errSnapshotGone
	}
	copied := original.Snapshot
	copied.Key, copied.Owner, copied.Layers = image.Digest(key, owner), owner, []string{c.randomName("snapshot")}
	result, err := c.findOrMake(ctx, copied, func(map[string]docker.Volume) (Result, error) {
		_, err := c.createLayer(ctx, copied)
		if err == nil {
			copied.Bytes, err = c.copyTree(ctx, original.Layers, copied.Layers[0], owner)
		}
		if err != nil {
			_ = (&scratch{cache: c, names: copied.Layers}).remove(ctx)
		}
		return Result{Snapshot: copied, Settle: settled}, err
	})
	return result.Snapshot, err
}

// copyTree fills a volume with a snapshot's files, given to owner, and returns their size.
func (c *Cache) copyTree(ctx context.Context, layers []string, volume string, owner box.Owner) (int64, error) {
	mounts, done, err := c.View(ctx, layers, snapshotDir)
	if err != nil {
		return 0, err
	}
	defer done() //nolint:errcheck // What is left is swept.
	printed, err := c.AsRoot(ctx, append(mounts, box.Mount{Source: volume, Target: "/copy"}), `
		cp -a --reflink=auto /snapshot/. /copy
		[[ $(stat -c %u:%g /copy/.git) == "$1" ]] && chown "$1" /copy || chown -hR "$1" /copy
		du -sk /copy | cut -f1`, owner.String())
	kilobytes, _ := strconv.ParseInt(strings.TrimSpace(printed), 10, 64)
	return kilobytes << 10, err
}
