package process

import (
	"strings"

	"pinbox/backend/fault"
	"pinbox/backend/plain"
)

const maxComplaint = 2048

var errToolEnded = fault.New(fault.Failed, "sandbox_gone", "The connection to the sandbox ended.",
	"If the sandbox is running, rebuild it to restore Pinbox's tools in it.")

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
