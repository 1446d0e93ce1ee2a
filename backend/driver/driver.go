// Package driver keeps sandboxes on a Docker engine: their images, containers and volumes.
package driver

import (
	"context"
	"io"

	"pinbox/backend/box"
	"pinbox/backend/checkout"
	"pinbox/backend/docker"
	"pinbox/backend/home"
	"pinbox/backend/image"
	"pinbox/backend/lock"
	"pinbox/backend/profile"
	"pinbox/backend/store"
)

// Driver implements sandbox.Driver. Only Cache can borrow a token, and only for a courier.
type Driver struct {
	Docker   *docker.Engine
	Images   *image.Builder
	Cache    *checkout.Cache
	Profiles *profile.Registry
	Store    *store.Store
	Folders  home.Folders
}

// Engine names the engine that answers now.
func (d *Driver) Engine(ctx context.Context) (string, error) {
	identity, err := d.Docker.Identity(ctx)
	return identity.Endpoint, err
}

// Reserve keeps images and snapshots from being pruned until release is called.
func (d *Driver) Reserve(ctx context.Context) (lock.Release, error) { return d.Cache.Reserve(ctx) }

// Prepare builds the base image if the engine lacks it.
func (d *Driver) Prepare(ctx context.Context, report box.Reporter) error {
	_, err := d.Images.Base(ctx, report.Log)
	return err
}

// Watch calls changed whenever a sandbox starts, stops or goes, until the engine does.
func (d *Driver) Watch(ctx context.Context, changed func()) error {
	return d.Docker.WatchSandboxes(ctx, changed)
}

// Helper describes a container for running Pinbox's own commands on a sandbox's workspace, stopped or
// not, as its owner. It has no token and no network, and nothing in it comes from the sandbox's image.
func (d *Driver) Helper(ctx context.Context, sandbox box.Sandbox, readOnly bool) (docker.Spec, error) {
	base, err := d.Images.Base(ctx, io.Discard)
	if err != nil {
		return docker.Spec{}, err
	}
	mounts, err := d.Cache.Mounts(ctx, sandbox, readOnly)
	for i := range mounts {
		// The base image's owner is not every workspace's.
		mounts[i].Seed = mounts[i].Seed && sandbox.Workspace.Owner == box.DefaultOwner
	}
	return docker.Spec{
		Image: base.ID, Labels: docker.Temporary("helper"), User: sandbox.Workspace.Owner.String(), Dir: box.WorkspaceDir,
		Env: []string{"HOME=/tmp"}, Mounts: mounts, PidsLimit: maxProcesses,
		Access: box.HostAccess{SecurityOpt: []string{"no-new-privileges"}},
	}, err
}
