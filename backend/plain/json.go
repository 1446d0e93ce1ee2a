package plain

import (
	"fmt"
	"io"
	"strings"
)

// JSON writes as an escape each character that would steer a terminal and that JSON leaves as it is.
// The value stays the same. Each write must be whole characters, as a json.Encoder's are.
func JSON(w io.Writer) io.Writer { return jsonWriter{w} }

type jsonWriter struct{ to io.Writer }

func (j jsonWriter) Write(p []byte) (int, error) {
	var escaped strings.Builder
	escaped.Grow(len(p))
	for _, r := range string(p) {
		if steers(r) {
			fmt.Fprintf(&escaped, `\u%04x`, r)
		} else {
			escaped.WriteRune(r)
		}
	}
	_, err := io.WriteString(j.to, escaped.String())
	return len(p), err
}
