package plain

import (
	"bytes"
	"io"
	"slices"
)

// minMasked spares values such as "true" and "3000", which are no secrets and are all over a log.
const minMasked = 8

// Masked writes "***" in place of each of the values that is at least eight bytes long, and of each
// such line of one. Close flushes it.
func Masked(w io.Writer, values []string) io.WriteCloser {
	m := &masker{to: w}
	for _, value := range values {
		m.values = slices.AppendSeq(m.values, bytes.FieldsFuncSeq([]byte(value), func(r rune) bool { return r == '\n' || r == '\r' }))
	}
	m.values = slices.DeleteFunc(m.values, func(value []byte) bool { return len(value) < minMasked })
	slices.SortFunc(m.values, func(a, b []byte) int { return len(b) - len(a) })
	return m
}

type masker struct {
	to     io.Writer
	values [][]byte
	// held is the end of the stream, while it may be the start of a value.
	held []byte
}

func (m *masker) Write(p []byte) (int, error) { return len(p), m.pass(append(m.held, p...), true) }

func (m *masker) Close() error { return m.pass(m.held, false) }

func (m *masker) pass(text []byte, more bool) error {
	masked := make([]byte, 0, len(text))
	for len(text) > 0 {
		i := slices.IndexFunc(m.values, func(value []byte) bool {
			return value[0] == text[0] && (bytes.HasPrefix(text, value) || more && bytes.HasPrefix(value, text))
		})
		if i < 0 {
			masked, text = append(masked, text[0]), text[1:]
			continue
		}
		if len(m.values[i]) > len(text) {
			break
		}
		masked, text = append(masked, "***"...), text[len(m.values[i]):]
	}
	m.held = text
	if len(masked) == 0 {
		return nil
	}
	_, err := m.to.Write(masked)
	return err
}
