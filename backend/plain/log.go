package plain

import (
	"io"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

// Log turns a program's output into readable lines: colours and other escape sequences are dropped,
// and each redrawing of a progress bar gets a line.
func Log(w io.Writer) io.Writer {
	log := &logWriter{to: w, parser: ansi.NewParser()}
	log.parser.SetHandler(ansi.Handler{Print: log.print, Execute: func(control byte) { log.print(rune(control)) }})
	return log
}

type logWriter struct {
	to     io.Writer
	parser *ansi.Parser
	text   []byte
	// returned says that a carriage return awaits the text that would have replaced the line.
	returned, midLine bool
}

func (l *logWriter) print(r rune) {
	if l.returned = l.returned || r == '\r'; steers(r) {
		return
	}
	if l.returned && l.midLine && r != '\n' {
		l.text = append(l.text, '\n')
	}
	l.text, l.returned, l.midLine = utf8.AppendRune(l.text, r), false, r != '\n'
}

func (l *logWriter) Write(p []byte) (int, error) {
	l.text = l.text[:0]
	for _, b := range p {
		l.parser.Advance(b)
	}
	if len(l.text) == 0 {
		return len(p), nil
	}
	_, err := l.to.Write(l.text)
	return len(p), err
}
