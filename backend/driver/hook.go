package driver

import (
	"context"

	"pinbox/backend/box"
	"pinbox/backend/docker"
	"pinbox/backend/hook"
)

// RunHook runs the plan's hook on the host, and applies its changes to the workspace through a helper.
func (d *Driver) RunHook(ctx context.Context, sandbox box.Sandbox, report box.Reporter) (result box.HookResult, err error) {
	err = d.withWorkspace(ctx, sandbox, false, func(workspace hook.Workspace) (err error) {
		result, err = hook.NewRunner(d.Folders).Run(ctx, sandbox, workspace, report)
		return err
	})
	return result, err
}

// initialize runs a dev container's approved initializeCommand on the host.
func (d *Driver) initialize(ctx context.Context, sandbox box.Sandbox, commands [][]string, report box.Reporter) error {
	return d.withWorkspace(ctx, sandbox, true, func(workspace hook.Workspace) error {
		return hook.NewRunner(d.Folders).RunCommands(ctx, sandbox, "initializeCommand", commands, workspace, report)
	})
}

func (d *Driver) withWorkspace(ctx context.Context, sandbox box.Sandbox, readOnly bool, use func(hook.Workspace) error) error {
	spec, err := d.Helper(ctx, sandbox, readOnly)
	if err != nil {
		return err
	}
	helper, err := d.Docker.Borrow(ctx, spec)
	if err != nil {
		return err
	}
	defer helper.Close() //nolint:errcheck // It also ends by itself.
	return use(func(ctx context.Context, script string, args []string, streams docker.Streams) (int, error) {
		return d.Docker.Exec(ctx, helper.ID, docker.Process{Command: append([]string{"bash", "-c", script, "pinbox"}, args...), Streams: streams})
	})
}
