//go:build soak

package test

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"os/exec"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/creack/pty"

	"pinbox/backend/lab"
	"pinbox/backend/lab/githost"
	"pinbox/backend/work"
)

// pushScene is a sandbox that gets one more piece of work for each fault.
type pushScene struct {
	*workCLI
	repo  *githost.Repo
	round int
}

func newPushScene(t *testing.T, options ...lab.Option) *pushScene {
	s := &pushScene{workCLI: &workCLI{World: lab.New(t, options...)}}
	s.repo = s.Host.Repo("acme/app")
	s.repo.Commit("main", githost.LFS("logo.bin", "logo"))
	return s
}

// edit leaves uncommitted work, and returns the arguments that push it to a new branch.
func (s *pushScene) edit() []string {
	s.round++
	s.Shell("box", fmt.Sprintf("echo round %d | tee round logo.bin", s.round))
	return []string{"push", "box", "--branch", fmt.Sprint("round-", s.round), "--commit", fmt.Sprint("Round ", s.round), "--pr"}
}

// finish repeats a push that met a fault, and checks that all arrived once and nothing was harmed.
func (s *pushScene) finish(t *testing.T, push []string) {
	t.Helper()
	s.Eventually("the courier and the helpers have ended", func() bool {
		return len(strings.Fields(s.Docker("ps", "--quiet", "--filter", "label="+s.Label))) <= 1
	})
	s.expect(t, 0, "/pull/", push...)
	want := fmt.Sprintf("%s\n%d", s.repo.Head(push[3]), s.round+1)
	got := s.Shell("box", "set -e; git fsck --no-dangling; git status --short; find .git -name '*.lock'; git rev-parse HEAD; git rev-list --count HEAD")
	if got != want || len(s.repo.Pulls()) != s.round || !s.repo.HasLFS(fmt.Sprintf("round %d\n", s.round)) {
		t.Fatalf("round %d: the sandbox says\n%s\nwant\n%s\npull requests: %d", s.round, got, want, len(s.repo.Pulls()))
	}
}

func TestPushSurvivesBeingKilledAtEveryStep(t *testing.T) {
	t.Parallel()
	s := newPushScene(t)
	watcher := s.Watch()
	s.MustPinbox("create", "acme/app", "--name", "box")

	// The steps are the requests that change something, at Docker and at the host.
	var stepsLeft atomic.Int32
	reached := make(chan struct{}, 1)
	step := func(r *http.Request) {
		if r.Method != http.MethodGet && r.Method != http.MethodHead && !strings.HasSuffix(r.URL.Path, "/wait") &&
			!strings.HasSuffix(r.URL.Path, "/attach") && stepsLeft.Add(-1) == 0 {
			reached <- struct{}{}
		}
	}
	watcher.Before(step)
	s.Host.Intercept(func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { step(r); next.ServeHTTP(w, r) })
	})
	for killed := true; killed; {
		push := s.edit()
		stepsLeft.Store(int32(s.round))
		killed = killWhen(t, s.Command("pinbox", push...), reached)
		stepsLeft.Store(-1)
		s.finish(t, push)
	}
	t.Logf("killed at %d steps", s.round-1)
	s.expect(t, 0, "box", "ls") // It sweeps up containers that were created and never started.
	watcher.AssertHidden(s.Token, s.printed...)
	s.expect(t, 0, "", "rm", "box")
	s.expect(t, 0, "", "cache", "prune", "--all")
	if left := s.DockerObjects(); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

// killWhen runs cmd, and reports whether it had to be killed before it ended.
func killWhen(t *testing.T, cmd *exec.Cmd, reached <-chan struct{}) bool {
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	ended := make(chan struct{})
	go func() {
		_ = cmd.Wait()
		close(ended)
	}()
	select {
	case <-reached:
		_ = cmd.Process.Kill()
		<-ended
		return true
	case <-ended:
		return false
	}
}

func TestPushSurvivesAFailingHost(t *testing.T) {
	t.Parallel()
	s := newPushScene(t)
	watcher := s.Watch()
	s.MustPinbox("create", "acme/app", "--name", "box")
	revoke := func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { s.Host.Revoke(s.Token); next.ServeHTTP(w, r) })
	}
	for _, c := range []struct {
		path  string
		fault githost.Middleware
		code  int
		says  string
	}{
		{"/git-receive-pack", githost.Cut(10), 5, "broke or stalled"},
		{"service=git-receive-pack", githost.Cut(10), 5, "broke or stalled"},
		{"/git-receive-pack", githost.Stall(nil), 5, "broke or stalled"},
		{"/lfs/objects/batch", githost.Cut(10), 5, "broke or stalled"},
		{"/lfs/objects/batch", githost.Stall(nil), 5, "broke or stalled"},
		{"/git-receive-pack", revoke, 4, "rejected gh's token"},
		{"/lfs/objects/batch", revoke, 4, "rejected gh's token"},
		{"/pulls", revoke, 4, "The commits are on the host"},
	} {
		push := s.edit()
		mend := s.Host.Intercept(githost.OnPath(c.path, c.fault))
		result := s.Pinbox(push...)
		if s.printed = append(s.printed, result.String()); result.Code != c.code || !strings.Contains(result.Stderr, c.says) {
			t.Errorf("round %d, at %s: want %q:\n%s", s.round, c.path, c.says, result)
		}
		mend()
		s.Host.Accept(s.Token)
		s.finish(t, push)
	}
	watcher.AssertHidden(s.Token, s.printed...)
}

func TestPushSurvivesARestartOfTheEngine(t *testing.T) {
	t.Parallel()
	s := newPushScene(t, lab.OwnEngine())
	s.MustPinbox("create", "acme/app", "--name", "box")
	push, reached, ended := s.edit(), make(chan struct{}, 10), make(chan lab.Result)
	mend := s.Host.Intercept(githost.OnPath("/git-receive-pack", githost.Stall(func() { reached <- struct{}{} })))
	go func() { ended <- s.Pinbox(push...) }()
	<-reached
	if err := s.Engine.Stop(); err != nil {
		t.Fatal(err)
	}
	if result := <-ended; result.Code != 5 {
		t.Errorf("with the engine gone:\n%s", result)
	}
	mend()
	if err := s.Engine.Start(); err != nil {
		t.Fatal(err)
	}
	s.finish(t, push)
}

func TestAForcedPushSparesCommitsThatItDidNotShow(t *testing.T) {
	t.Parallel()
	s := newPushScene(t)
	s.MustPinbox("create", "acme/app", "--name", "box")
	s.repo.Commit("round-1", githost.Files{"theirs": "1"})
	var once atomic.Bool
	s.Host.Intercept(githost.OnPath("service=git-receive-pack", func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if !once.Swap(true) {
				s.repo.Commit("round-1", githost.Files{"theirs": "2"})
			}
			next.ServeHTTP(w, r)
		})
	}))
	s.expect(t, 6, "moved while the push was being prepared", append(s.edit(), "--force")...)
	if s.repo.Git("show", "round-1:theirs") != "2" {
		t.Error("their commit is gone")
	}
}

func TestAPushOnATerminalRefusesABranchThatMovedWhileItAsked(t *testing.T) {
	t.Parallel()
	s := newPushScene(t)
	s.MustPinbox("create", "acme/app", "--name", "box")
	s.repo.Commit("round-1", githost.Files{"theirs": "1"})
	push := s.Command("pinbox", append(s.edit(), "--force")...)
	terminal, err := pty.Start(push)
	if err != nil {
		t.Fatal(err)
	}
	defer terminal.Close()
	screen := bufio.NewReader(terminal)
	if asked, _ := screen.ReadString('?'); !strings.HasSuffix(asked, "Push?") {
		t.Fatalf("it said %q", asked)
	}
	theirs := s.repo.Commit("round-1", githost.Files{"theirs": "2"})
	fmt.Fprintln(terminal, "y")
	said, _ := io.ReadAll(screen)
	if push.Wait() == nil || !strings.Contains(string(said), work.ErrStalePlan.Message) || s.repo.Head("round-1") != theirs {
		t.Errorf("the branch is at %s, and it said %q", s.repo.Head("round-1"), said)
	}
}
