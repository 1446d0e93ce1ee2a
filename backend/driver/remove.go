package driver

import (
	"context"
	"errors"
	"io"
	"maps"
	"os"
	"slices"
	"strconv"
	"syscall"
	"time"

	"golang.org/x/sync/errgroup"

	"pinbox/backend/box"
	"pinbox/backend/checkout"
	"pinbox/backend/docker"
	"pinbox/backend/fault"
	"pinbox/backend/source"
)

const (
	// engineSettlesWithin is how long a request is repeated while it conflicts with another command's.
	engineSettlesWithin = 20 * time.Second
	retryPause          = 200 * time.Millisecond
)

// Remove removes all that belongs to the sandbox with this id.
func (d *Driver) Remove(ctx context.Context, id string) error {
	if err := d.RemoveContainer(ctx, id); err != nil {
		return err
	}
	own := docker.LabelSandbox + "=" + id
	volumes, err := d.Docker.Volumes(ctx, own)
	if err != nil {
		return err
	}
	return errors.Join(d.removeVolumes(ctx, slices.Collect(maps.Keys(volumes))), d.Docker.RemoveNetworks(ctx, own))
}

func (d *Driver) removeVolumes(ctx context.Context, names []string) error {
	deadline := time.Now().Add(engineSettlesWithin)
	var group errgroup.Group
	for _, name := range names {
		group.Go(func() error {
			for {
				err := d.Docker.RemoveVolume(ctx, name)
				if fault.Code(err) != docker.CodeConflict || time.Now().After(deadline) {
					return err
				}
				_ = d.removeAbandonedContainers(ctx)
				time.Sleep(retryPause)
			}
		})
	}
	return group.Wait()
}

// Sweep removes the temporary containers and volumes of processes that died.
func (d *Driver) Sweep(ctx context.Context, pending []source.Pin) error {
	if err := d.removeAbandonedContainers(ctx); err != nil {
		return err
	}
	volumes, err := d.Docker.Volumes(ctx, docker.LabelPID)
	if err != nil {
		return err
	}
	maps.DeleteFunc(volumes, func(_ string, volume docker.Volume) bool { return !abandoned(volume.Labels) })
	return errors.Join(d.removeVolumes(ctx, slices.Collect(maps.Keys(volumes))), d.Cache.Sweep(ctx, pending))
}

func (d *Driver) removeAbandonedContainers(ctx context.Context) error {
	containers, err := d.Docker.Containers(ctx, docker.LabelPID)
	for _, container := range containers {
		if abandoned(container.Labels) {
			err = errors.Join(err, d.Docker.RemoveContainer(ctx, container.ID))
		}
	}
	return err
}

func abandoned(labels map[string]string) bool {
	pid, err := strconv.Atoi(labels[docker.LabelPID])
	if err != nil {
		return false
	}
	process, err := os.FindProcess(pid) // Fails on Windows alone, where the signal does not work.
	if err != nil {
		return true
	}
	defer process.Release() //nolint:errcheck // It only closes a handle.
	// A process that may not be signalled is another user's, and has inherited the number.
	err = process.Signal(syscall.Signal(0))
	return errors.Is(err, os.ErrProcessDone) || errors.Is(err, os.ErrPermission)
}

// Pruned is what a prune removed.
type Pruned struct {
	checkout.Freed
	Images int
}

// Prune removes the snapshots, images and networks that no sandbox uses.
func (d *Driver) Prune(ctx context.Context) (Pruned, error) {
	release, err := d.Cache.Seize(ctx)
	if err != nil {
		return Pruned{}, err
	}
	defer release()
	var pruned Pruned
	if pruned.Freed, err = d.Cache.Shrink(ctx, 0); err != nil {
		return pruned, err
	}
	sandboxes, err := d.Store.Sandboxes()
	if err != nil {
		return pruned, err
	}
	sandboxes = slices.DeleteFunc(sandboxes, func(s box.Sandbox) bool { return s.Workspace == nil })
	var keep []string
	for _, sandbox := range sandboxes {
		if sandbox.Runtime != nil {
			keep = append(keep, sandbox.Runtime.ImageTag)
		}
	}
	if len(sandboxes) > 0 { // Diffs, pushes and deletes run in the base image.
		base, err := d.Images.Base(ctx, io.Discard)
		if err != nil {
			return pruned, err
		}
		keep = append(keep, base.Tag)
	}
	if pruned.Images, err = d.Images.Prune(ctx, keep); err != nil || len(sandboxes) > 0 {
		return pruned, err
	}
	return pruned, d.Docker.RemoveNetworks(ctx)
}
