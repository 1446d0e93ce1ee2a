package checkout

import (
	"context"
	"errors"
	"os"

	"pinbox/backend/box"
	"pinbox/backend/docker"
	"pinbox/backend/store"
)

// Overlay reports whether the engine gets copy-on-write workspaces, trying it the first time.
// Otherwise, or with PINBOX_WORKSPACES=copy, each workspace is a copy of its snapshot.
func (c *Cache) Overlay(ctx context.Context) (bool, error) {
	if os.Getenv("PINBOX_WORKSPACES") == "copy" {
		return false, nil
	}
	identity, err := c.Engine.Identity(ctx)
	if err != nil {
		return false, err
	}
	probes, key := store.Of[bool](c.Store, "overlay"), identity.Endpoint+" "+identity.APIVersion
	if works, known, err := probes.Get(key); err != nil || known {
		return works, err
	}
	works, err := c.probe(ctx)
	if err != nil {
		return false, err
	}
	return works, probes.Put(key, works)
}

// probe renames a directory of the lower layer, which needs the attributes that rootless engines
// and some file systems cannot set.
func (c *Cache) probe(ctx context.Context) (bool, error) {
	temporary := &scratch{cache: c}
	defer temporary.remove(ctx) //nolint:errcheck // What is left is swept.
	var parts [3]docker.Volume
	for i := range parts {
		var err error
		if parts[i], err = temporary.volume(ctx, nil); err != nil {
			return false, err
		}
	}
	lower := parts[0]
	if _, err := c.AsRoot(ctx, []box.Mount{{Source: lower.Name, Target: "/probe"}}, "mkdir /probe/a && : >/probe/a/file"); err != nil {
		return false, err
	}
	merged, err := temporary.volume(ctx, overlayOptions([]string{lower.Name}, map[string]docker.Volume{lower.Name: lower}, parts[1], parts[2]))
	if err == nil {
		_, err = c.AsRoot(ctx, []box.Mount{{Source: merged.Name, Target: "/probe"}},
			`perl -e 'rename "/probe/a", "/probe/b" or exit 1' && rm /probe/b/file`)
	}
	if ctx.Err() != nil || errors.Is(err, docker.ErrStopped) || errors.Is(err, docker.ErrDiskFull) {
		return false, errors.Join(ctx.Err(), err)
	}
	return err == nil, nil
}
