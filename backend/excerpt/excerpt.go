// Package excerpt keeps a bounded part of a program's output, to explain its failure.
package excerpt

import (
	"strings"

	"pinbox/backend/plain"
)

// Head keeps the start of what is written to it, up to its capacity. It never moves to another
// array, so clearing it wipes all that it kept.
type Head []byte

func (h *Head) Write(p []byte) (int, error) {
	*h = append(*h, p[:min(len(p), cap(*h)-len(*h))]...)
	return len(p), nil
}

// Lines returns the lines that are not empty, safe to print.
func (h *Head) Lines() []string { return lines(plain.Text(string(*h))) }

// Tail keeps the end of what is written to it.
type Tail []byte

func (t *Tail) Write(p []byte) (int, error) {
	const room = 4 << 10
	*t = append(*t, p...)
	*t = (*t)[max(0, len(*t)-room):]
	return len(p), nil
}

// Lines returns the last lines that are not empty, as a log shows them.
func (t *Tail) Lines() []string {
	const shown = 20
	var text strings.Builder
	_, _ = plain.Log(&text).Write(*t)
	all := lines(text.String())
	return all[max(0, len(all)-shown):]
}

func lines(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == '\n' })
}
