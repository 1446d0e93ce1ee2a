package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"strconv"
	"sync"

	"pinbox/app/api"
	"pinbox/backend/box"
	"pinbox/backend/plain"
)

// progress shows a job on stderr: its steps on a terminal, and its log everywhere.
type progress struct {
	terminal bool

	mu sync.Mutex
	// shown is how many finished steps have their line.
	shown int
	// pending says that the cursor is on a line that is still to be replaced.
	pending bool
	// midLine says that the log has not ended its last line.
	midLine bool
}

func newProgress() *progress {
	return &progress{terminal: isTerminal(os.Stderr) && os.Getenv("TERM") != "dumb"}
}

// working shows what is going on until the next line replaces it.
func (p *progress) working(title string) {
	if p.terminal {
		p.clear()
		fmt.Fprintf(os.Stderr, "… %.70s", plain.Line(title))
		p.pending = true
	}
}

func (p *progress) clear() {
	if p.pending {
		fmt.Fprint(os.Stderr, "\r\x1b[K")
	} else if p.midLine {
		fmt.Fprintln(os.Stderr)
	}
	p.pending, p.midLine = false, false
}

func (p *progress) changed(sandbox api.Sandbox) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.terminal {
		return
	}
	for _, step := range sandbox.Steps[min(p.shown, len(sandbox.Steps)):] {
		if step.State == box.Running {
			p.working(step.Title + "  " + step.Note)
			return
		}
		p.clear()
		mark := map[box.Progress]string{box.Done: "✓", box.Broken: "✗"}[step.State]
		say("%s %-22s %6.2fs  %s", mark, step.Title, float64(step.Millis)/1000, step.Note)
		p.shown++
	}
}

// Write takes the log, once it is plain text.
func (p *progress) Write(text []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.pending {
		fmt.Fprintln(os.Stderr)
	}
	p.pending, p.midLine = false, text[len(text)-1] != '\n'
	_, _ = os.Stderr.Write(text) // A closed stderr must not fail the job.
	return len(text), nil
}

func (p *progress) log() io.Writer { return plain.Log(p) }

func (p *progress) ask(ctx context.Context, question box.Question) (box.Answer, error) {
	p.clear()
	say("\n%s", question.Title)
	if !question.Choose {
		for _, item := range question.Items {
			say("  • %s", plain.Line(item))
		}
		return box.Answer{Approved: confirm(ctx, "Allow this?")}, ctx.Err()
	}
	for i, item := range question.Items {
		say("  %d. %s", i+1, plain.Line(item))
	}
	for {
		reply, err := prompt(ctx, fmt.Sprintf("Which one? [1-%d, Enter for 1]", len(question.Items)))
		if n, _ := strconv.Atoi(cmp.Or(reply, "1")); err != nil || n >= 1 && n <= len(question.Items) {
			return box.Answer{Approved: true, Choice: question.Items[max(n, 1)-1]}, err
		}
	}
}

// follow does a job and prints its warnings.
func (p *progress) follow(ctx context.Context, job *api.Job, err error) (api.Sandbox, error) {
	defer p.clear()
	if err != nil {
		return api.Sandbox{}, err
	}
	follower := api.Follower{Changed: p.changed, Log: p.log()}
	if interactive() {
		follower.Ask = p.ask
	}
	sandbox, err := job.Follow(ctx, follower)
	p.clear()
	printWarnings(append(job.Warnings, sandbox.Warnings...))
	return sandbox, err
}

func printWarnings(warnings []box.Warning) {
	for _, warning := range warnings {
		printProblem("warning", warning.Message, nil, warning.Remedy, warning.Command)
	}
}
