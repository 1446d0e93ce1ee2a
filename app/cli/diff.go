package cli

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"pinbox/app/api"
	"pinbox/backend/plain"
	"pinbox/backend/work"
)

func newDiff(a *app) *cobra.Command {
	var request api.ChangesRequest
	var stat bool
	command := &cobra.Command{
		Use:               "diff NAME [PATH]...",
		Short:             "Show a sandbox's commits, edits and untracked files against its pin",
		Args:              cobra.MinimumNArgs(1),
		ValidArgsFunction: a.completeSandbox,
		RunE: a.run(func(ctx context.Context, s *api.Service, args []string) error {
			request.Name, request.Paths = args[0], args[1:]
			var patch io.WriteCloser
			if !a.json && !stat {
				patch = patchOutput()
				request.Patch = patch
			}
			changes, err := s.GetChanges(ctx, request)
			if patch != nil {
				_ = patch.Close()
			}
			switch {
			case err != nil:
				return err
			case a.json:
				return printJSON(changes)
			case stat:
				err = printFiles(changes.Files)
			}
			sayChanges(changes)
			return err
		}),
	}
	command.Flags().BoolVar(&stat, "stat", false, "list the files only")
	command.Flags().BoolVar(&request.PullRequest, "pr", false, "show the pull request's own changes, from its merge base")
	return a.withJSON(command)
}

func printFiles(files []work.File) error {
	rows := make([][]string, len(files))
	for i, file := range files {
		name, lines := file.Path, fmt.Sprintf("+%d -%d", file.Added, file.Removed)
		if file.OldPath != "" {
			name = file.OldPath + " -> " + name
		}
		if file.Content == work.Binary || file.Content == work.Huge {
			lines = formatBytes(int64(max(file.Size, file.OldSize)))
		}
		rows[i] = []string{file.Status, lines, name}
	}
	return printTable([]string{"STATUS", "CHANGE", "FILE"}, rows)
}

func sayChanges(changes work.Changes) {
	if changes.FileCount == 0 {
		say("No files differ from %.7s.", changes.Base)
	} else {
		say("%s changed since %.7s, +%d -%d.", work.Counted(changes.FileCount, "file"), changes.Base, changes.Added, changes.Removed)
	}
	sayCommits(changes.Log)
	for _, folder := range changes.Nested {
		say("%s is a repository of its own, and was not compared.", plain.Line(folder))
	}
}

func sayCommits(log work.Log) {
	shown := log.Commits[:min(len(log.Commits), 20)]
	for _, commit := range shown {
		say("  %.7s %s", commit.ID, plain.Line(commit.Subject))
	}
	if more := log.CommitCount - len(shown); more > 0 {
		say("  and %s", work.Counted(more, "older commit"))
	}
}

// patchOutput gives a pipe the exact bytes, and a terminal text that cannot steer it.
func patchOutput() io.WriteCloser {
	if !isTerminal(os.Stdout) {
		return os.Stdout
	}
	if os.Getenv("NO_COLOR") != "" {
		return plain.Writer(os.Stdout)
	}
	return plain.Writer(&patchPainter{out: bufio.NewWriter(os.Stdout)})
}

// patchPainter colours a patch by the first character of each line.
type patchPainter struct {
	out             *bufio.Writer
	midLine, inHunk bool
}

func (p *patchPainter) Write(text []byte) (int, error) {
	for line := range bytes.Lines(text) {
		if !p.midLine {
			p.inHunk = line[0] == '@' || p.inHunk && line[0] != 'd'
			style := "1"
			if p.inHunk {
				style = map[byte]string{'+': "32", '-': "31", '@': "36"}[line[0]]
			}
			_, _ = p.out.WriteString("\x1b[" + style + "m")
		}
		content, ended := bytes.CutSuffix(line, []byte("\n"))
		_, _ = p.out.Write(content)
		if p.midLine = !ended; ended {
			_, _ = p.out.WriteString("\x1b[m\n")
		}
	}
	return len(text), p.out.Flush()
}
