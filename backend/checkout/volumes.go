package checkout

import (
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"maps"
	"strings"

	"pinbox/backend/box"
	"pinbox/backend/docker"
	"pinbox/backend/fault"
)

// The roles of this package's volumes.
const (
	roleSnapshot = "snapshot"
	// roleFiles holds a workspace's own files: all of a copied one, or the changes of a layered one.
	roleFiles = "workspace"
	// roleMount holds no data: an overlay mount, or its work directory.
	roleMount = "mount"
)

// labelLayers lists the snapshot volumes that a workspace's files lie over.
const labelLayers = "pinbox.layers"

// snapshotDir is where couriers and helpers mount a snapshot. The base image's user owns it.
const snapshotDir = "/snapshot"

// layerDir is where they see the layer that they write, if the snapshot has several.
const layerDir = "/layer"

// guardDir is a folder in every image that only root can enter.
const guardDir = "/.pinbox/guard"

func (c *Cache) randomName(kind string) string {
	return c.Engine.Name(kind, strings.ToLower(rand.Text()[:12]))
}

func withRole(labels map[string]string, role string) map[string]string {
	labels = maps.Clone(labels)
	labels[docker.LabelRole] = role
	return labels
}

// overlayOptions mounts layers as one. With no upper volume the mount is read-only.
func overlayOptions(layers []string, volumes map[string]docker.Volume, upperAndWork ...docker.Volume) map[string]string {
	lower := make([]string, len(layers))
	for i, name := range layers {
		lower[i] = volumes[name].Mountpoint
	}
	// index and metacopy, which a kernel may default to, would tie an upper directory to one mount,
	// and a snapshot's becomes the next one's lower.
	options := "lowerdir=" + strings.Join(lower, ":") + ",redirect_dir=on,index=off,metacopy=off"
	if len(upperAndWork) > 0 {
		options += ",upperdir=" + upperAndWork[0].Mountpoint + ",workdir=" + upperAndWork[1].Mountpoint
	}
	return map[string]string{"type": "overlay", "device": "overlay", "o": options}
}

// guards mounts volumes that an overlay uses by path, or `docker volume prune` would take them.
func guards(names []string) []box.Mount {
	mounts := make([]box.Mount, len(names))
	for i, name := range names {
		mounts[i] = box.Mount{Source: name, Target: fmt.Sprintf("%s/%d", guardDir, i), ReadOnly: true}
	}
	return mounts
}

// apart moves the guards among mounts, so that a container can have another tree's as well.
func apart(mounts []box.Mount) []box.Mount {
	for i, mount := range mounts {
		if strings.HasPrefix(mount.Target, guardDir) {
			mounts[i].Target += "-other"
		}
	}
	return mounts
}

// scratch is a set of temporary volumes.
type scratch struct {
	cache *Cache
	names []string
}

func (s *scratch) volume(ctx context.Context, options map[string]string) (docker.Volume, error) {
	name := s.cache.randomName("tmp")
	s.names = append(s.names, name)
	return s.cache.Engine.CreateVolume(ctx, name, docker.Temporary(roleMount), options)
}

// view returns the mounts that show layers as one read-only tree at target.
func (s *scratch) view(ctx context.Context, layers []string, volumes map[string]docker.Volume, target string) ([]box.Mount, error) {
	if len(layers) == 1 {
		return []box.Mount{{Source: layers[0], Target: target, ReadOnly: true}}, nil
	}
	engine, err := s.cache.Engine.Identity(ctx)
	if err != nil {
		return nil, err
	}
	var upperAndWork []docker.Volume
	if engine.Podman { // It changes the owner of a new volume, which fails on an overlay with no upper.
		upperAndWork = make([]docker.Volume, 2)
	}
	for i := range upperAndWork {
		if upperAndWork[i], err = s.volume(ctx, nil); err != nil {
			return nil, err
		}
	}
	merged, err := s.volume(ctx, overlayOptions(layers, volumes, upperAndWork...))
	return append(guards(layers), box.Mount{Source: merged.Name, Target: target, ReadOnly: true}), err
}

func (s *scratch) remove(ctx context.Context) error {
	ctx, cancel := docker.Cleanup(ctx)
	defer cancel()
	for _, name := range s.names {
		if err := s.cache.Engine.RemoveVolume(ctx, name); err != nil {
			return err
		}
	}
	return nil
}

// View returns the mounts that show a snapshot's layers as one read-only tree at target, and a
// function to call once their container is gone. No sandbox has written them, so a courier may have them.
func (c *Cache) View(ctx context.Context, layers []string, target string) ([]box.Mount, func() error, error) {
	volumes, err := c.Engine.NamedVolumes(ctx, layers...)
	if err != nil {
		return nil, nil, err
	}
	if len(layers) == 0 || len(absent(layers, volumes)) > 0 {
		return nil, nil, errSnapshotGone
	}
	temporary := &scratch{cache: c}
	mounts, err := temporary.view(ctx, layers, volumes, target)
	return mounts, func() error { return temporary.remove(ctx) }, err
}

var errSnapshotGone = fault.New(fault.Conflict, "snapshot_gone", "The cached checkout was removed outside Pinbox while it was in use.", "Try again.")

// AsRoot runs a bash script on mounts, in a container with no token and no network, and returns what
// it printed.
func (c *Cache) AsRoot(ctx context.Context, mounts []box.Mount, script string, args ...string) (string, error) {
	base, err := c.Images.Base(ctx, io.Discard)
	if err != nil {
		return "", err
	}
	var stdout, stderr strings.Builder
	code, err := c.Engine.Run(ctx, docker.Spec{
		Image: base.ID, Labels: docker.Temporary("helper"), User: "0:0", Dir: "/", Mounts: mounts,
		Command: append([]string{"bash", "-euo", "pipefail", "-c", "exec 2> >(tail -c 2000 >&2); trap 'exec 2>&-; wait' EXIT\n" + script, "helper"}, args...),
	}, docker.Streams{Stdout: &stdout, Stderr: &stderr})
	switch {
	case err != nil || code == 0:
		return stdout.String(), err
	case fault.IsDiskFull(stderr.String()):
		return "", docker.ErrDiskFull
	}
	return "", fault.New(fault.Failed, "copy_failed", "Copying the files failed.", "Try again.").
		WithDetails(strings.Split(strings.TrimSpace(stderr.String()), "\n")...)
}
