package driver

import (
	"context"
	"fmt"
	"time"

	"golang.org/x/sync/errgroup"

	"pinbox/backend/box"
	"pinbox/backend/checkout"
	"pinbox/backend/image"
)

// copyScript takes pairs of folders to copy whole.
const copyScript = `
	sync_changes
	while (($#)); do
		cp -a "$1/." "$2"
		shift 2
	done`

// Copy gives a fork its source's workspace, home folder and installed packages, as they are at one
// moment. The two then share only snapshots.
func (d *Driver) Copy(ctx context.Context, from, to box.Sandbox) (box.Sandbox, error) {
	// This checks that the source is whole.
	if _, err := d.Cache.Mounts(ctx, from, true); err != nil {
		return to, err
	}
	workspace := *from.Workspace
	workspace.Volume = d.Cache.WorkspaceName(to.ID, workspace.Owner)
	to.Workspace, to.Runtime = &workspace, from.Runtime
	if err := d.allocate(ctx, to, workspace); err != nil {
		return to, err
	}
	// A commit made in the middle of the copy would arrive without its objects.
	defer d.Freeze(ctx, from)()
	var runtime box.Runtime
	var group errgroup.Group
	group.Go(func() error { return d.copyVolumes(ctx, from, to) })
	group.Go(func() (err error) {
		runtime, err = d.saveInstalled(ctx, from, to.ID)
		return err
	})
	err := group.Wait()
	to.Runtime = &runtime
	return to, err
}

func (d *Driver) copyVolumes(ctx context.Context, from, to box.Sandbox) error {
	targets, err := d.createOwnVolumes(ctx, to)
	if err != nil {
		return err
	}
	volumes, err := d.volumesOf(ctx, from)
	if err != nil {
		return err
	}
	mounts, err := d.Cache.Mounts(ctx, to, false)
	if err != nil {
		return err
	}
	mounts = append(mounts, box.Mount{Source: from.Workspace.Volume, Target: "/source", ReadOnly: true})
	mounts = append(mounts, checkout.Changes(checkout.FilesVolume(*from.Workspace))...)
	var args []string
	for i, own := range d.ownMounts(from) {
		// A nested daemon's layers carry attributes that only a privileged container could copy.
		if _, exists := volumes[own.Source]; exists && own.Target != dockerData {
			source, target := fmt.Sprintf("/from/%d", i), fmt.Sprintf("/to/%d", i)
			mounts = append(mounts, box.Mount{Source: own.Source, Target: source, ReadOnly: true}, box.Mount{Source: targets[i].Source, Target: target})
			args = append(args, source, target)
		}
	}
	_, err = d.Cache.AsRoot(ctx, mounts, checkout.SyncScript+copyScript, args...)
	return err
}

// saveInstalled returns the fork's runtime. If anything was installed in the source's container,
// that becomes the fork's image.
func (d *Driver) saveInstalled(ctx context.Context, from box.Sandbox, forkID string) (box.Runtime, error) {
	runtime := *from.Runtime
	changed, err := d.changedPaths(ctx, from)
	if err != nil || len(changed) == 0 {
		return runtime, err
	}
	saved, err := d.Images.Ensure(ctx, "fork", image.Digest(forkID, time.Now()), func(tag string) error {
		return d.Docker.Commit(ctx, d.containerName(from.ID), tag)
	})
	runtime.Image, runtime.ImageTag, runtime.Inherited = saved.ID, saved.Tag, places(runtime.Inherited, changed)
	return runtime, err
}
