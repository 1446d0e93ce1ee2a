package process

import (
	"strings"

	"pinbox/backend/fault"
	"pinbox/backend/plain"
)

const maxComplaint = 2048

// killedCode is how a process ends when its sandbox stops.
const killedCode = 128 + 9

var (
	errStopped    = fault.New(fault.Unavailable, "sandbox_stopped", "The sandbox has stopped.", "Try again, which starts it.")
	errToolFailed = fault.New(fault.Failed, "tool_failed", "One of Pinbox's tools in the sandbox failed.", "Rebuild the sandbox to restore them.")
)

// Complaint keeps the start of what a tool writes to stderr.
type Complaint struct{ text []byte }

func (c *Complaint) Write(p []byte) (int, error) {
	c.text = append(c.text, p[:min(len(p), maxComplaint-len(c.text))]...)
	return len(p), nil
}

// Lines returns the text, safe to print.
func (c *Complaint) Lines() []string {
	return strings.FieldsFunc(plain.Text(string(c.text)), func(r rune) bool { return r == '\n' })
}
