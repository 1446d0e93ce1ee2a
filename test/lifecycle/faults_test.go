package lifecycle

import (
	"net/http"
	"os"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"pinbox/app/api"
	"pinbox/backend/lab"
	"pinbox/backend/lab/githost"
)

// onFetch applies a fault to the courier's requests and not to the resolver's, which are over once
// the sandbox is recorded. Recording comes before the first volume.
func (s *scene) onFetch(watch *lab.Watcher, begin func()) {
	once := sync.OnceFunc(begin)
	watch.Before(func(request *http.Request) {
		if strings.HasSuffix(request.URL.Path, "/volumes/create") {
			once()
		}
	})
}

func TestRetryUsesTheRecordedCommitAndAFreshToken(t *testing.T) {
	s := newScene(t)
	watch := s.Watch()
	s.onFetch(watch, func() { s.Host.Revoke(s.Token) })
	failed := s.Pinbox("create", "acme/app", "--name", "one")
	s.equal("exit code and failure", []any{failed.Code, s.inspect("one").Status}, []any{4, "failed"})
	s.equal("left by the failure", append(s.objects("volume"), s.objects("container")...), []string{})

	s.repo.Branch(s.commit, "keeps-the-commit")
	s.repo.SetRef("refs/heads/main", s.repo.Commit("unrelated", githost.Files{"other": "history\n"}))
	fresh := githost.NewToken()
	s.Host.Accept(fresh)
	s.SignIn(s.Host.Name, fresh)
	s.MustPinbox("retry", "one")
	s.equal("HEAD", s.Shell("one", "git rev-parse HEAD origin/main"), s.commit+"\n"+s.commit)
	watch.AssertHidden(s.Token, failed.String())
}

func TestACutConnectionFailsCleanlyAndTheCommandCanBeRepeated(t *testing.T) {
	s := newScene(t)
	var heal atomic.Value
	s.onFetch(s.Watch(), func() { heal.Store(s.Host.Intercept(githost.OnPath("/git-upload-pack", githost.Cut(150)))) })
	s.refused(5, saying("connection"), "create", "acme/app")
	s.equal("left by the failure", append(s.objects("volume"), s.objects("container")...), []string{})
	heal.Load().(func())()
	s.equal("commit", decode[api.Sandbox](s, "create", "acme/app").Commit, s.commit)
	s.equal("sandboxes", s.statuses(), map[string]string{"app-main": "running"})
}

// stalledCreate returns a create whose courier holds the token and waits for the host.
func (s *scene) stalledCreate(watch *lab.Watcher) (create *exec.Cmd, heal func()) {
	stalled := make(chan func(), 1)
	s.onFetch(watch, func() {
		var remove atomic.Value
		remove.Store(s.Host.Intercept(githost.Stall(sync.OnceFunc(func() { stalled <- remove.Load().(func()) }))))
	})
	create = s.Command("pinbox", "create", "acme/app", "--name", "one")
	s.Start(create)
	return create, <-stalled
}

func TestCancelRemovesWhatWasAllocated(t *testing.T) {
	s := newScene(t)
	create, heal := s.stalledCreate(s.Watch())
	courier := s.Docker("ps", "--quiet", "--filter", "label="+s.Label, "--filter", "label=pinbox.role=courier")
	s.equal("the auth file", s.Docker("exec", courier, "sh", "-c", "stat -c %a /run/pinbox/*; stat -f -c %T /run/pinbox"), "600\ntmpfs")
	s.equal("statuses", s.statuses(), map[string]string{"one": "creating"})

	_ = create.Process.Signal(os.Interrupt)
	_ = create.Wait()
	s.equal("exit code", create.ProcessState.ExitCode(), 130)
	s.equal("left by the cancel", append(s.objects("volume"), s.objects("container")...), []string{})
	heal()
	s.MustPinbox("retry", "one")
	s.equal("HEAD", s.Shell("one", "git rev-parse HEAD"), s.commit)
}

func TestACourierWhoseParentDiedEndsByItself(t *testing.T) {
	s := newScene(t)
	create, heal := s.stalledCreate(s.Watch())
	_ = create.Process.Kill()
	_ = create.Wait()
	s.Eventually("the courier is gone", func() bool { return len(s.objects("container")) == 0 })
	heal()
	s.equal("statuses", s.statuses(), map[string]string{"one": "interrupted"})
	s.MustPinbox("retry", "one")
	s.equal("HEAD", s.Shell("one", "git rev-parse HEAD"), s.commit)
	s.equal("statuses", s.statuses(), map[string]string{"one": "running"})
	s.equal("snapshots", len(s.objects("volume", "snapshot")), 1)
}

func TestASealedWorkspaceIsNeverCheckedOutAgain(t *testing.T) {
	s := newScene(t).overlaid()
	watch := s.Watch()
	s.create("warm")
	s.interruptAt(watch, func(r *http.Request) bool { return strings.HasSuffix(r.URL.Path, "/start") }, kill, "create", "acme/app", "--name", "one")
	container := s.inspect("one").Receipt.Container
	s.Docker("start", container)
	s.Docker("exec", container, "git", "-c", "user.name=a", "-c", "user.email=a@example.com", "commit", "--allow-empty", "-m", "mine")

	s.MustPinbox("retry", "one")
	s.equal("HEAD", s.Shell("one", "git log -1 --format=%s"), "mine")
	s.equal("couriers", len(watch.SentTo(s.Token)), 1)
}

func kill(command *exec.Cmd) { _ = command.Process.Kill() }

// interruptAt runs a command and does something to it just before the first Docker request that
// matches. It reports whether one did.
func (s *scene) interruptAt(watch *lab.Watcher, matches func(*http.Request) bool, do func(*exec.Cmd), args ...string) bool {
	s.t.Helper()
	command := s.Command("pinbox", args...)
	var reached atomic.Bool
	var hooks sync.Mutex
	hooks.Lock()
	watch.Before(func(request *http.Request) {
		hooks.Lock()
		defer hooks.Unlock()
		if !reached.Load() && matches(request) {
			reached.Store(true)
			do(command)
		}
	})
	s.Start(command)
	hooks.Unlock()
	err := command.Wait()
	hooks.Lock()
	defer hooks.Unlock()
	watch.Before(nil)
	if !reached.Load() && err != nil {
		s.t.Fatalf("pinbox %v failed with no fault injected: %v", args, err)
	}
	return reached.Load()
}
