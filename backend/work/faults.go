package work

import "pinbox/backend/fault"

var (
	errNothingToExport = fault.New(fault.Conflict, "nothing_to_export", "There is nothing to export since the pinned commit.", "")
	errTooMuch         = fault.New(fault.Invalid, "work_too_large", "The sandbox's changes are larger than 16 GiB.",
		"Add large files to .gitignore, or copy them out with pinbox cp.")
	// ErrStalePlan refuses a push that is no longer the one that was previewed.
	ErrStalePlan = fault.New(fault.Conflict, "push_stale", "The sandbox or the branch changed after the preview, so nothing was pushed.",
		"Look at what would be pushed now, and push again.")
)
