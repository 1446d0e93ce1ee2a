// Package plain makes text from a repository or a sandbox safe to print on a terminal.
package plain

import (
	"io"
	"strings"
	"unicode"

	"golang.org/x/text/runes"
	"golang.org/x/text/transform"
)

// Line returns s as one line of Text.
func Line(s string) string { return strings.NewReplacer("\n", " ", "\t", " ").Replace(Text(s)) }

// Text shows each control character and direction override as a mark. It hides nothing: the rest of
// an escape sequence could be part of a command that the user is asked to approve.
func Text(s string) string { return strings.Map(visible, strings.ReplaceAll(s, "\r\n", "\n")) }

// Writer is Text for a stream. Close flushes it.
func Writer(w io.Writer) io.WriteCloser { return transform.NewWriter(w, runes.Map(visible)) }

func visible(r rune) rune {
	const controlPictures = '␀'
	switch {
	case !steers(r):
		return r
	case r < ' ':
		return controlPictures + r
	}
	return unicode.ReplacementChar
}

func steers(r rune) bool {
	return r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r))
}
