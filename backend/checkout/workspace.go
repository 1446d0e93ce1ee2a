package checkout

import (
	"context"
	"fmt"
	"maps"
	"strings"

	"golang.org/x/sync/errgroup"

	"pinbox/backend/box"
	"pinbox/backend/docker"
)

// Plan returns the workspace that a sandbox would have over a snapshot. Nothing is allocated yet.
func (c *Cache) Plan(ctx context.Context, sandboxID string, snapshot Snapshot) (box.Workspace, error) {
	workspace := box.Workspace{
		Volume: c.WorkspaceName(sandboxID, snapshot.Owner), Snapshot: snapshot.Key, Owner: snapshot.Owner, Contents: snapshot.Contents,
	}
	overlay, err := c.Overlay(ctx)
	if overlay {
		workspace.Layers = snapshot.Layers
	}
	return workspace, err
}

// WorkspaceName names a sandbox's workspace volume. The first owner is part of it, so that a new
// workspace can be made for another before the old one goes.
func (c *Cache) WorkspaceName(sandboxID string, owner box.Owner) string {
	return c.Engine.Name(sandboxID, fmt.Sprintf("workspace-%d-%d", owner.UID, owner.GID))
}

// Allocate creates a workspace's volumes. filesLabels go on the one that holds its files. A copied
// workspace is still empty: see Fill.
func (c *Cache) Allocate(ctx context.Context, sandboxID string, workspace box.Workspace, filesLabels map[string]string) error {
	labels := map[string]string{docker.LabelSandbox: sandboxID, labelLayers: strings.Join(workspace.Layers, ",")}
	maps.Copy(labels, filesLabels)
	var files, work docker.Volume
	var volumes map[string]docker.Volume
	var group errgroup.Group
	group.Go(func() (err error) {
		files, err = c.Engine.CreateVolume(ctx, FilesVolume(workspace), withRole(labels, roleFiles), nil)
		return err
	})
	if len(workspace.Layers) == 0 {
		return group.Wait()
	}
	group.Go(func() (err error) {
		work, err = c.createMount(ctx, sandboxID, workVolume(workspace), nil)
		return err
	})
	group.Go(func() (err error) {
		if volumes, err = c.Engine.NamedVolumes(ctx, workspace.Layers...); err == nil && len(absent(workspace.Layers, volumes)) > 0 {
			return errSnapshotGone
		}
		return err
	})
	if err := group.Wait(); err != nil {
		return err
	}
	_, err := c.createMount(ctx, sandboxID, workspace.Volume, overlayOptions(workspace.Layers, volumes, files, work))
	return err
}

func (c *Cache) createMount(ctx context.Context, sandboxID, name string, options map[string]string) (docker.Volume, error) {
	return c.Engine.CreateVolume(ctx, name, map[string]string{docker.LabelSandbox: sandboxID, docker.LabelRole: roleMount}, options)
}

// Fill copies a snapshot into a workspace that is not layered over it.
func (c *Cache) Fill(ctx context.Context, workspace box.Workspace, snapshot Snapshot) error {
	if len(workspace.Layers) > 0 {
		return nil
	}
	_, err := c.copyTree(ctx, snapshot.Layers, workspace.Volume, workspace.Owner)
	return err
}

// Mounts returns what a container needs to have a sandbox's workspace at box.WorkspaceDir. It
// refuses a workspace that has lost data, and makes again the volumes that hold none.
func (c *Cache) Mounts(ctx context.Context, sandbox box.Sandbox, readOnly bool) ([]box.Mount, error) {
	workspace := *sandbox.Workspace
	volumes, err := c.Engine.NamedVolumes(ctx, append(Volumes(workspace), workspace.Layers...)...)
	if err != nil {
		return nil, err
	}
	if lost := Lost(workspace, volumes); len(lost) > 0 {
		return nil, box.ErrDamaged(sandbox.Name, lost)
	}
	tree := box.Mount{Source: workspace.Volume, Target: box.WorkspaceDir, ReadOnly: readOnly}
	if len(workspace.Layers) == 0 {
		return []box.Mount{tree}, nil
	}
	if len(absent([]string{workspace.Volume, workVolume(workspace)}, volumes)) > 0 {
		work, err := c.createMount(ctx, sandbox.ID, workVolume(workspace), nil)
		if err == nil {
			_, err = c.createMount(ctx, sandbox.ID, workspace.Volume, overlayOptions(workspace.Layers, volumes, volumes[FilesVolume(workspace)], work))
		}
		if err != nil {
			return nil, err
		}
	}
	// An overlay's root has its upper directory's owner, which seeding takes from the image.
	upper := box.Mount{Source: FilesVolume(workspace), Target: guardDir + "/upper", ReadOnly: true, Seed: true}
	return append(guards(append([]string{workVolume(workspace)}, workspace.Layers...)), upper, tree), nil
}

// Lost returns the volumes that hold a workspace's data and are gone.
func Lost(workspace box.Workspace, volumes map[string]docker.Volume) []string {
	return absent(append([]string{FilesVolume(workspace)}, workspace.Layers...), volumes)
}

// Volumes names all of a workspace's own volumes.
func Volumes(workspace box.Workspace) []string {
	if len(workspace.Layers) == 0 {
		return []string{workspace.Volume}
	}
	return []string{workspace.Volume, workVolume(workspace), FilesVolume(workspace)}
}

// FilesVolume names the volume that holds what was written to a workspace.
func FilesVolume(workspace box.Workspace) string {
	if len(workspace.Layers) == 0 {
		return workspace.Volume
	}
	return workspace.Volume + "-changes"
}

func workVolume(workspace box.Workspace) string { return workspace.Volume + "-work" }
