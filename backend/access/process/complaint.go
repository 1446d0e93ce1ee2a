package process

import (
	"pinbox/backend/excerpt"
	"pinbox/backend/fault"
)

const maxComplaint = 2048

// killedCode is how a process ends when its sandbox stops.
const killedCode = 128 + 9

var (
	errStopped    = fault.New(fault.Unavailable, "sandbox_stopped", "The sandbox has stopped.", "Try again, which starts it.")
	errToolFailed = fault.New(fault.Failed, "tool_failed", "One of Pinbox's tools in the sandbox failed.", "Rebuild the sandbox to restore them.")
)

// NewComplaint keeps the start of what a tool writes to stderr.
func NewComplaint() excerpt.Head { return make(excerpt.Head, 0, maxComplaint) }
