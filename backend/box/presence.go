package box

import (
	"fmt"

	"pinbox/backend/fault"
)

// Presence is what an engine holds of one sandbox.
type Presence struct {
	HasContainer bool
	Running      bool
	// Record is the copy kept in a volume's label, from which a lost database is made again.
	Record *Sandbox
}

// Survey is what an engine holds of all sandboxes.
type Survey struct {
	// Sandboxes are keyed by id.
	Sandboxes map[string]Presence
	// Lost names the parts of a workspace that hold data and are gone.
	Lost func(Workspace) []string
}

// Launch is the outcome of starting a sandbox's container.
type Launch struct {
	// WasRunning says that nothing had to be done.
	WasRunning bool
	// NewContainer says that what was installed outside the workspace and the home folder is gone.
	NewContainer bool
	NewHome      bool
	// Head is the content of .git/HEAD as the container saw it before running anything.
	Head string
}

// CodeImageGone is the code of the fault with which a start asks for the image to be built again.
const CodeImageGone = "image_gone"

// ErrDamaged reports a workspace that has lost the named volumes.
func ErrDamaged(name string, lost []string) *fault.Error {
	return fault.New(fault.Conflict, "workspace_damaged",
		fmt.Sprintf("Part of the workspace of %s was removed outside Pinbox, so it cannot be opened. These Docker volumes are gone:", name),
		"Pinbox has changed nothing. Copy what you need from the volumes that remain, then delete the sandbox.").
		WithDetails(lost...).WithCommand("pinbox rm --force " + name)
}
