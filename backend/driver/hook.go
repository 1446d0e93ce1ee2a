package driver

import (
	"context"

	"pinbox/backend/box"
	"pinbox/backend/fault"
)

// RunHook refuses, since a hook that strips files must not fail open.
func (d *Driver) RunHook(context.Context, box.Sandbox, box.Reporter) (box.HookResult, error) {
	return box.HookResult{}, fault.New(fault.Failed, "hook_unsupported", "This build cannot run hooks.", "Remove the profile's hook.")
}
