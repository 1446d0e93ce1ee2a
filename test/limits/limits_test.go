//go:build soak && linux

// Package limits runs the CLI at each stated limit, just past it and far past it, under a cap on memory.
package limits

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/dustin/go-humanize"

	"pinbox/backend/lab"
	"pinbox/backend/lab/githost"
)

const (
	kib = 1 << 10
	mib = 1 << 20
	// memoryCap holds for Pinbox and for each program that it starts on the host.
	memoryCap = 768 * mib
)

// limit is one row of a table.
type limit struct {
	name string
	// at is the most that works. past is at+1 unless it is set. far is 0 where nothing is further.
	at, past, far int
	try           func(n int) lab.Result
	// says is the cause that is given past the limit, beside a remedy. With neither it nor count, only at is tried.
	says string
	// warns says that the command succeeds past the limit too.
	warns bool
	// count, in place of says, is for what is cut short: it returns how many the result has.
	count func(lab.Result) int
}

// scene is a world with the repository acme/app, and unsaved work in its sandbox "witness".
type scene struct {
	*lab.World
	t      *testing.T
	repo   *githost.Repo
	serial int
	// began is when the last command started.
	began time.Time
	// watched is the process whose memory counts, and peak is the most that it has had.
	watched atomic.Pointer[os.Process]
	peak    atomic.Uint64
}

func newScene(t *testing.T) *scene {
	w := lab.New(t)
	s := &scene{World: w, t: t, repo: w.Host.Repo("acme/app")}
	s.repo.Commit("main", githost.Files{"README": "hello\n"})
	s.MustPinbox("create", "acme/app", "--name", "witness")
	s.Shell("witness", "echo mine >unsaved")
	go func() {
		for t.Context().Err() == nil {
			s.notePeak()
			time.Sleep(2 * time.Millisecond)
		}
	}()
	return s
}

// notePeak asks /proc, because the peak in a child's rusage starts at that of the test itself.
func (s *scene) notePeak() {
	if process := s.watched.Load(); process != nil {
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", process.Pid))
		_, after, _ := strings.Cut(string(status), "VmHWM:")
		var kilobytes uint64
		if _, err := fmt.Sscan(after, &kilobytes); err == nil {
			s.peak.Store(max(s.peak.Load(), kilobytes*kib))
		}
	}
}

func (s *scene) capped(args ...string) *exec.Cmd {
	return s.Command("prlimit", append([]string{fmt.Sprint("--data=", memoryCap), s.CLI()}, args...)...)
}

func (s *scene) pinbox(args ...string) lab.Result { return s.run(s.capped(args...)) }

// run keeps only the end of a flood of progress, which would otherwise fill the test's own memory.
func (s *scene) run(cmd *exec.Cmd) lab.Result {
	var stdout strings.Builder
	var stderr tail
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	s.began = time.Now()
	s.Start(cmd)
	s.watched.Store(cmd.Process)
	hung := time.AfterFunc(10*time.Minute, func() { _ = cmd.Process.Kill() })
	defer hung.Stop()
	_ = cmd.Wait() // The exit code says it.
	return lab.Result{Stdout: stdout.String(), Stderr: string(stderr), Code: cmd.ProcessState.ExitCode()}
}

type tail []byte

func (t *tail) Write(p []byte) (int, error) {
	if *t = append(*t, p...); len(*t) > 2*mib {
		*t = append((*t)[:0], (*t)[len(*t)-mib:]...)
	}
	return len(p), nil
}

func (s *scene) fresh(prefix string) string {
	s.serial++
	return fmt.Sprint(prefix, s.serial)
}

// create makes a sandbox of a new repository with these contents, and deletes it again.
func (s *scene) create(changes ...githost.Change) lab.Result {
	name := s.fresh("repo")
	s.Host.Repo("acme/"+name).Commit("main", changes...)
	defer s.Pinbox("rm", "--force", name)
	return s.pinbox("create", "acme/"+name, "--name", name)
}

var (
	crash  = regexp.MustCompile(`(?m)^(panic:|fatal error:|goroutine \d+ )|Something went wrong`)
	remedy = regexp.MustCompile(`(?m)^  [A-Z]|"remedy": ?"\w`)
)

func (s *scene) check(limits []limit) {
	for _, l := range limits {
		s.t.Run(l.name, func(t *testing.T) {
			for _, n := range []int{l.at, cmp.Or(l.past, l.at+1), l.far} {
				if n == 0 || n > l.at && l.says == "" && l.count == nil {
					continue
				}
				s.peak.Store(0)
				s.began = time.Now()
				result := l.try(n)
				s.notePeak()
				t.Logf("%d: peak %s in %.1f s", n, humanize.IBytes(s.peak.Load()), time.Since(s.began).Seconds())
				if problem := l.judge(n, result); problem != "" {
					t.Errorf("%d: %s\nexit code %d\nstdout: %.500s\nstderr: %.300s\n…%s",
						n, problem, result.Code, result.Stdout, result.Stderr, result.Stderr[max(len(result.Stderr)-700, 0):])
				}
			}
			if got := s.Shell("witness", "cat unsaved"); got != "mine" {
				t.Errorf("the unsaved work became %q", got)
			}
		})
	}
}

func (l limit) judge(n int, result lab.Result) (problem string) {
	within, output := n <= l.at, result.Stdout+result.Stderr
	switch {
	case result.Code < 0 || crash.MatchString(result.Stderr):
		return "it crashed or hung"
	case (result.Code == 0) != (within || l.warns || l.count != nil):
		return "the exit code is wrong"
	case l.count != nil:
		if got := l.count(result); got != l.at {
			return fmt.Sprint("the count is ", got)
		}
	case within && (l.says != "" && strings.Contains(output, l.says) || strings.Contains(result.Stderr, "warning:")):
		return "it complains within the limit"
	case !within && (!strings.Contains(output, l.says) || !remedy.MatchString(output)):
		return fmt.Sprintf("it does not say %q and a remedy", l.says)
	}
	return ""
}

// padded returns before and after, with as much of filler between them as makes n bytes.
func padded(n int, before, filler, after string) string {
	room := n - len(before) - len(after)
	return before + strings.Repeat(filler, room/len(filler)+1)[:room] + after
}

// numbered returns format, which has one %d, for each number below n.
func numbered(n int, format string) []string {
	items := make([]string, n)
	for i := range items {
		items[i] = fmt.Sprintf(format, i)
	}
	return items
}

func lines(result lab.Result) int { return strings.Count(result.Stdout, "\n") }
