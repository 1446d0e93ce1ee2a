package work

import (
	"pinbox/backend/box"
	"pinbox/backend/fault"
)

var (
	errNothingToExport = fault.New(fault.Conflict, "nothing_to_export", "There is nothing to export since the pinned commit.", "")
	errTooMuch         = fault.New(fault.Invalid, "work_too_large", "The sandbox's changes are larger than 16 GiB.",
		"Add large files to .gitignore, or copy them out with pinbox cp.")
	// ErrStalePlan refuses a push that is no longer the one that was previewed.
	ErrStalePlan = fault.New(fault.Conflict, "push_stale", "The sandbox or the branch changed after the preview, so nothing was pushed.",
		"Look at what would be pushed now, and push again.")
)

// needsHost refuses a sandbox that was made from a clone on this machine.
func needsHost(sandbox box.Sandbox) error {
	if !sandbox.Pin.Repo.IsLocal() {
		return nil
	}
	return fault.New(fault.Invalid, "no_git_host", "Sandbox "+sandbox.Name+" comes from a clone on this machine, so it has no git host.",
		"Export its work, and pull the bundle into the clone.").WithCommand("pinbox export " + sandbox.Name)
}
