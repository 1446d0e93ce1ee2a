package driver

import (
	"context"

	"pinbox/backend/box"
	"pinbox/backend/docker"
	"pinbox/backend/hook"
)

// RunHook runs the plan's hook on the host, and applies its changes to the workspace through a helper.
func (d *Driver) RunHook(ctx context.Context, sandbox box.Sandbox, report box.Reporter) (box.HookResult, error) {
	spec, err := d.Helper(ctx, sandbox, false)
	if err != nil {
		return box.HookResult{}, err
	}
	helper, err := d.Docker.Borrow(ctx, spec)
	if err != nil {
		return box.HookResult{}, err
	}
	defer helper.Close()
	workspace := func(ctx context.Context, script string, args []string, streams docker.Streams) (int, error) {
		return d.Docker.Exec(ctx, helper.ID, docker.Process{Command: append([]string{"bash", "-c", script, "pinbox"}, args...), Streams: streams})
	}
	return hook.NewRunner(d.Folders).Run(ctx, sandbox, workspace, report)
}
