package driver

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"pinbox/backend/box"
	"pinbox/backend/docker"
	"pinbox/backend/fault"
	"pinbox/backend/image"
	"pinbox/backend/stdx"
)

const roleHome = "home"

func (d *Driver) homeVolume(id string) string { return d.Docker.Name(id, roleHome) }

// volumesOf returns the sandbox's home volume and those of its own mounts, as far as they exist.
func (d *Driver) volumesOf(ctx context.Context, sandbox box.Sandbox) (map[string]docker.Volume, error) {
	names := stdx.Map(d.ownMounts(sandbox), func(m box.Mount) string { return m.Source })
	return d.Docker.NamedVolumes(ctx, append(names, d.homeVolume(sandbox.ID))...)
}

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

// withImageVolumes gives each VOLUME of the image that nothing else covers a volume of the sandbox's
// own. The engine would make an anonymous one, which is lost with the container.
func withImageVolumes(runtime box.Runtime, plan box.Plan, volumes []string) (box.Runtime, error) {
	covered := []string{box.WorkspaceDir, runtime.Home}
	if plan.DockerInDocker {
		covered = append(covered, dockerData)
	}
	for _, mount := range runtime.Access.Mounts {
		covered = append(covered, mount.Target)
	}
	for _, flag := range docker.SplitFlags(runtime.Access.RunArgs) {
		if mount, ok := flag.Mount(); ok {
			covered = append(covered, path.Clean(mount.Target))
		}
	}
	for _, target := range volumes {
		if slices.Contains(covered, target) {
			continue
		}
		if strings.HasPrefix(target, box.WorkspaceDir+"/") {
			return runtime, fault.New(fault.Invalid, "volume_in_workspace",
				fmt.Sprintf("The image has the VOLUME %q, which would hide files of the sandbox from diff, push and delete.", target),
				"Take it out of the layer, or out of the image that PINBOX_BASE_IMAGE names.")
		}
		runtime.Access.Mounts = append(runtime.Access.Mounts, box.Mount{Target: target, Private: true})
	}
	return runtime, nil
}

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
