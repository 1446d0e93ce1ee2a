package forward

import (
	"bufio"
	"cmp"
	"context"
	_ "embed"
	"io"
	"slices"
	"strconv"
	"strings"

	"pinbox/backend/access/process"
	"pinbox/backend/plain"
)

// MaxPorts is how many listening ports are listed.
const MaxPorts = 200

//go:embed ports.pl
var portsScript string

// Listener is a TCP port on which something listens in a sandbox.
type Listener struct {
	Port int `json:"port"`
	// Program is empty when another user runs it.
	Program string `json:"program"`
}

// Watch reports a sandbox's listeners, and each change of them, until ctx ends or the sandbox stops.
func Watch(ctx context.Context, target process.Target, report func([]Listener)) error {
	stdin, keepOpen := io.Pipe()
	defer keepOpen.Close()
	output, stdout := io.Pipe()
	defer output.Close()
	go func() {
		stdout.CloseWithError(target.Perl(ctx, portsScript, process.Streams{Stdin: stdin, Stdout: stdout}))
	}()
	lines := bufio.NewScanner(output)
	lines.Buffer(nil, 2<<20)
	for lines.Scan() {
		report(parseListeners(lines.Text()))
	}
	return lines.Err()
}

func parseListeners(line string) []Listener {
	var listeners []Listener
	for entry := range strings.SplitSeq(line, "\t") {
		number, program, _ := strings.Cut(entry, " ")
		if port, err := strconv.ParseUint(number, 10, 16); err == nil && port > 0 {
			const longestName = 15 // As Linux has it.
			listeners = append(listeners, Listener{int(port), strings.TrimSpace(plain.Line(program[:min(len(program), longestName)]))})
		}
	}
	slices.SortFunc(listeners, func(a, b Listener) int { return cmp.Compare(a.Port, b.Port) })
	listeners = slices.CompactFunc(listeners, func(a, b Listener) bool { return a.Port == b.Port })
	return listeners[:min(len(listeners), MaxPorts)]
}
