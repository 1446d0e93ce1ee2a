package driver

import (
	"context"
	"slices"

	"pinbox/backend/box"
	"pinbox/backend/docker"
	"pinbox/backend/image"
)

const roleHome = "home"

func (d *Driver) homeVolume(id string) string { return d.Docker.Name(id, roleHome) }

// ownMounts are the volumes, other than the workspace's, that outlast the sandbox's container.
func (d *Driver) ownMounts(sandbox box.Sandbox) []box.Mount {
	var mounts []box.Mount
	for _, mount := range sandbox.Runtime.Access.Mounts {
		if mount.Private {
			mount.Source, mount.Seed = d.Docker.Name(sandbox.ID, "volume", image.Digest(mount.Source, mount.Target)[:12]), true
			mounts = append(mounts, mount)
		}
	}
	add := func(source, target string) {
		taken := slices.ContainsFunc(sandbox.Runtime.Access.Mounts, func(m box.Mount) bool { return m.Target == target })
		if !taken && target != "/" && target != box.WorkspaceDir {
			mounts = append(mounts, box.Mount{Source: source, Target: target, Seed: true})
		}
	}
	add(d.homeVolume(sandbox.ID), sandbox.Runtime.Home)
	if sandbox.Plan.DockerInDocker {
		add(d.Docker.Name(sandbox.ID, "docker"), dockerData)
	}
	return mounts
}

const dockerData = "/var/lib/docker"

// createOwnVolumes creates those that do not exist. The home volume is made last of a sandbox's
// volumes, so its label has the finished record.
func (d *Driver) createOwnVolumes(ctx context.Context, sandbox box.Sandbox) ([]box.Mount, error) {
	mounts := d.ownMounts(sandbox)
	for _, mount := range mounts {
		if mount.Source != d.homeVolume(sandbox.ID) {
			labels := map[string]string{docker.LabelSandbox: sandbox.ID, docker.LabelRole: "volume"}
			if _, err := d.Docker.CreateVolume(ctx, mount.Source, labels, nil); err != nil {
				return nil, err
			}
		}
	}
	labels, err := recordLabels(sandbox)
	if err != nil {
		return nil, err
	}
	labels[docker.LabelRole] = roleHome
	_, err = d.Docker.CreateVolume(ctx, d.homeVolume(sandbox.ID), labels, nil)
	return mounts, err
}
