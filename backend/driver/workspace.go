package driver

import (
	"context"
	"encoding/json"

	"pinbox/backend/box"
	"pinbox/backend/checkout"
	"pinbox/backend/docker"
)

// labelRecord keeps a sandbox's record on the volumes that hold its data, in case the database is lost.
const labelRecord = "pinbox.record"

// Want is the checkout that a sandbox with this record needs.
func Want(sandbox box.Sandbox) checkout.Want {
	return checkout.Want{Pin: sandbox.Pin, Depth: sandbox.Options.Depth, SkipLFS: sandbox.Plan.SkipLFS}
}

// Checkout gives a sandbox a workspace at its pin.
func (d *Driver) Checkout(ctx context.Context, sandbox box.Sandbox, report box.Reporter) (box.Workspace, func() error, error) {
	result, err := d.Cache.Get(ctx, Want(sandbox))
	if err != nil {
		return box.Workspace{}, nil, err
	}
	if result.Cached {
		report.Note("cached")
	}
	workspace, err := d.workspaceOver(ctx, sandbox, result.Snapshot)
	if err != nil {
		_ = result.Settle()
	}
	return workspace, result.Settle, err
}

func (d *Driver) workspaceOver(ctx context.Context, sandbox box.Sandbox, snapshot checkout.Snapshot) (box.Workspace, error) {
	workspace, err := d.Cache.Plan(ctx, sandbox.ID, snapshot)
	if err != nil {
		return workspace, err
	}
	if err := d.allocate(ctx, sandbox, workspace); err != nil {
		return workspace, err
	}
	return workspace, d.Cache.Fill(ctx, workspace, snapshot)
}

func (d *Driver) allocate(ctx context.Context, sandbox box.Sandbox, workspace box.Workspace) error {
	// Without the runtime, which would tell recovery that the sandbox was finished.
	sandbox.Workspace, sandbox.Runtime = &workspace, nil
	labels, err := recordLabels(sandbox)
	if err != nil {
		return err
	}
	return d.Cache.Allocate(ctx, sandbox.ID, workspace, labels)
}

func recordLabels(sandbox box.Sandbox) (map[string]string, error) {
	record, err := json.Marshal(box.Sandbox{
		ID: sandbox.ID, Name: sandbox.Name, Pin: sandbox.Pin, Options: sandbox.Options, Created: sandbox.Created, ForkOf: sandbox.ForkOf,
		Plan: sandbox.Plan, Workspace: sandbox.Workspace, Hook: sandbox.Hook, Runtime: sandbox.Runtime,
	})
	return map[string]string{docker.LabelSandbox: sandbox.ID, labelRecord: string(record)}, err
}

// Reown hands the workspace to the runtime's user. One that nothing has written to is replaced by
// one over that user's snapshot.
func (d *Driver) Reown(ctx context.Context, sandbox box.Sandbox) (box.Workspace, error) {
	old, owner := *sandbox.Workspace, sandbox.Runtime.Owner
	if sandbox.Used || sandbox.Hook != nil || sandbox.ForkOf != "" {
		old.Owner = owner
		return old, d.chown(ctx, sandbox, owner)
	}
	snapshot, err := d.Cache.OwnedBy(ctx, old.Snapshot, owner)
	if err != nil {
		return old, err
	}
	if err := d.removeVolumes(ctx, checkout.Volumes(old)); err != nil {
		return old, err
	}
	return d.workspaceOver(ctx, sandbox, snapshot)
}

func (d *Driver) chown(ctx context.Context, sandbox box.Sandbox, owner box.Owner) error {
	volumes, err := d.volumesOf(ctx, sandbox)
	if err != nil {
		return err
	}
	mounts, err := d.Cache.Mounts(ctx, sandbox, false)
	if err != nil {
		return err
	}
	paths := []string{owner.String(), box.WorkspaceDir}
	if _, exists := volumes[d.homeVolume(sandbox.ID)]; exists {
		mounts, paths = append(mounts, box.Mount{Source: d.homeVolume(sandbox.ID), Target: "/own-home"}), append(paths, "/own-home")
	}
	_, err = d.Cache.AsRoot(ctx, mounts, `chown -hR "$@"`, paths...)
	return err
}
