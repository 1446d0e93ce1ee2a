package cli

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"text/tabwriter"

	"golang.org/x/term"

	"pinbox/backend/plain"
)

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// interactive reports whether there is somebody to ask.
func interactive() bool { return isTerminal(os.Stdin) && isTerminal(os.Stderr) }

// say tells the user something on stderr, which leaves stdout to results.
func say(format string, args ...any) {
	fmt.Fprintln(os.Stderr, plain.Text(fmt.Sprintf(format, args...)))
}

func printJSON(value any) error {
	encoder := json.NewEncoder(plain.JSON(os.Stdout))
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// printTable aligns rows under a header on a terminal. A pipe gets the rows alone, parted by tabs.
func printTable(header []string, rows [][]string) error {
	var out interface {
		Write(p []byte) (int, error)
		Flush() error
	} = bufio.NewWriter(os.Stdout)
	if isTerminal(os.Stdout) {
		out = tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
		if header != nil && len(rows) > 0 {
			rows = append([][]string{header}, rows...)
		}
	}
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = plain.Line(cell)
		}
		_, _ = fmt.Fprintln(out, strings.Join(cells, "\t"))
	}
	return out.Flush()
}

func printProblem(level, message string, details []string, remedy, command string) {
	say("%s: %s", level, message)
	for _, detail := range details {
		say("    %s", plain.Line(detail))
	}
	if remedy != "" {
		say("  %s", remedy)
	}
	if command != "" {
		say("  $ %s", plain.Line(command))
	}
}

// prompt reads one line from the user. It gives up when ctx ends.
func prompt(ctx context.Context, question string) (string, error) {
	fmt.Fprint(os.Stderr, plain.Text(question)+" ")
	lines := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(os.Stdin).ReadString('\n')
		lines <- strings.TrimSpace(line)
	}()
	select {
	case line := <-lines:
		return line, nil
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

// confirm asks a yes-or-no question. With no terminal the answer is no.
func confirm(ctx context.Context, question string) bool {
	if !interactive() {
		return false
	}
	answer, _ := prompt(ctx, question+" [y/N]")
	return strings.EqualFold(answer, "y") || strings.EqualFold(answer, "yes")
}
