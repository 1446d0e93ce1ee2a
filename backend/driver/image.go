package driver

import (
	"context"
	"slices"

	"pinbox/backend/box"
	"pinbox/backend/devcontainer"
	"pinbox/backend/docker"
	"pinbox/backend/hostnet"
	"pinbox/backend/image"
)

var warnLoopbackProxy = box.Warning{
	Code:    "proxy_on_loopback",
	Message: "Your proxy is on this machine's loopback, which a sandbox cannot reach, so the sandbox connects directly.",
	Remedy:  "If that is blocked, let the proxy listen on Docker's bridge address too, and name that address in HTTPS_PROXY.",
}

// Image makes the sandbox's image and says how to run it. Its tiers are the base or the
// repository's dev container, a Docker daemon, the workflow's layer and the profile's.
func (d *Driver) Image(ctx context.Context, sandbox box.Sandbox, report box.Reporter) (box.Runtime, error) {
	if !sandbox.Plan.NoNetwork && hostnet.ContainerProxy().OnLoopback() {
		report.Warn(warnLoopbackProxy)
	}
	layers, err := d.Profiles.Layers(sandbox.Plan)
	if err != nil {
		return box.Runtime{}, err
	}
	top, err := d.Images.Base(ctx, report.Log)
	if err != nil {
		return box.Runtime{}, err
	}
	toolchain, err := d.toolchain(ctx, sandbox, top, report)
	if err != nil {
		return box.Runtime{}, err
	}
	user, runtimeOf := image.User, baseRuntime
	if toolchain != nil {
		top, user, runtimeOf = toolchain.Image, toolchain.User, toolchain.Runtime
	}
	if sandbox.Plan.DockerInDocker {
		layers = slices.Insert(layers, 0, image.DaemonLayer())
	}
	for _, layer := range layers {
		if top, err = d.Images.Layer(ctx, top, user, layer, report.Log); err != nil {
			return box.Runtime{}, err
		}
	}
	runtime := runtimeOf(top)
	if sandbox.Plan.DockerInDocker {
		runtime.ContainerUser, runtime.Entrypoints = "0:0", image.WithDaemon(runtime.Entrypoints, runtime.Owner)
	}
	return withImageVolumes(runtime, sandbox.Plan, top.Volumes)
}

func baseRuntime(top image.Image) box.Runtime {
	return box.Runtime{
		Image: top.ID, ImageTag: top.Tag, ContainerUser: image.User, User: image.User, Owner: box.DefaultOwner,
		Home: "/home/" + image.User, Shell: "/bin/bash",
	}
}

// toolchain returns nil where the sandbox has no dev container. A checkout with no config starts no
// container to find that out, but the user may have added one since.
func (d *Driver) toolchain(ctx context.Context, sandbox box.Sandbox, base image.Image, report box.Reporter) (*devcontainer.Toolchain, error) {
	mayHaveConfig := sandbox.Workspace.Contents.HasDevcontainer || sandbox.Used || sandbox.Options.Devcontainer != ""
	if !sandbox.Plan.Devcontainer || !mayHaveConfig {
		return nil, nil
	}
	return devcontainer.Prepare(ctx, devcontainer.Job{
		Engine: d.Docker, Images: d.Images, Store: d.Store, Sandbox: sandbox, Base: base, Report: report,
		Helper: func(ctx context.Context) (docker.Spec, error) { return d.Helper(ctx, sandbox, true) },
		RunOnHost: func(ctx context.Context, command devcontainer.Command) error {
			return d.initialize(ctx, sandbox, command, report)
		},
	})
}
