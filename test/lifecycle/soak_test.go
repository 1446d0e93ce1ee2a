//go:build soak

package lifecycle

import (
	"errors"
	"fmt"
	"net/http"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"pinbox/backend/lab"
	"pinbox/backend/lab/githost"
)

// interruptEachStep injects a fault before the first Docker request that changes anything, then on
// another run before the second, and so on to the operation's end.
func interruptEachStep(s *scene, op operation, fault func(*exec.Cmd)) {
	watch := s.Watch()
	keep := s.create("keep")
	s.Shell("keep", makeWork)
	injected := 0
	for step := 1; ; step++ {
		if op.prepare != nil {
			op.prepare(s, step)
		}
		seen := 0
		reached := s.interruptAt(watch, func(request *http.Request) bool {
			if request.Method != http.MethodGet && request.Method != http.MethodHead {
				seen++
			}
			return seen == step
		}, fault, op.args...)
		op.finish(s)
		s.hasWork("keep")
		s.MustPinbox("cache", "prune", "--all")
		for _, object := range append(s.objects("volume"), s.Docker("ps", "--all", "--format", "{{.Names}}", "--filter", "label="+s.Label)) {
			if strings.Contains(object, "\n") || !strings.Contains(object, keep.ID) && !strings.Contains(object, "snapshot") {
				s.t.Fatalf("step %d left an orphan: %s", step, object)
			}
		}
		if !reached {
			break
		}
		injected++
	}
	if injected == 0 {
		s.t.Fatal("no fault was injected")
	}
	s.t.Logf("faults injected: %d", injected)
	watch.AssertHidden(s.Token)
	s.leavesNothing()
}

func TestKilledAtEveryStep(t *testing.T) {
	t.Parallel()
	for _, op := range operations {
		t.Run(op.name, func(t *testing.T) { interruptEachStep(newScene(t), op, kill) })
	}
}

func TestEngineRestartedAtEveryStep(t *testing.T) {
	t.Parallel()
	for _, op := range operations {
		t.Run(op.name, func(t *testing.T) {
			s := newScene(t, lab.OwnEngine())
			interruptEachStep(s, op, func(*exec.Cmd) {
				if err := errors.Join(s.Engine.Stop(), s.Engine.Start()); err != nil {
					t.Error(err)
				}
			})
		})
	}
}

func TestAStalledHostEndsInAFailure(t *testing.T) {
	s := newScene(t)
	create, _ := s.stalledCreate(s.Watch())
	_ = create.Wait()
	s.equal("exit code and status", []any{create.ProcessState.ExitCode(), s.inspect("one").Status}, []any{5, "failed"})
	s.leavesNothing()
}

func TestAFullDiskIsNamedAndCostsNoWork(t *testing.T) {
	s := newScene(t, lab.SmallDisk())
	s.create("keep")
	s.Shell("keep", makeWork+"; head -c 30M /dev/urandom > big")
	s.repo.Commit("main", githost.Files{"big": strings.Repeat("x", 30<<20)})
	leave := func(bytes int64) {
		if err := s.Engine.LeaveFree(bytes); err != nil {
			t.Fatal(err)
		}
	}
	for _, free := range []int64{10 << 20, 200 << 10, 0} {
		leave(free)
		s.refused(5, saying("full"), "create", "acme/app", "--name", "victim")
		s.refused(5, saying("full"), "fork", "keep", "--name", "copy")
		s.hasWork("keep")
	}
	leave(1 << 30)
	s.MustPinbox("retry", "victim")
	s.equal("the retried checkout", s.Shell("victim", "wc -c < big; git status --porcelain"), 30<<20)
	s.leavesNothing()
}

func TestTwentyCreatesRaceWithPruneAndDelete(t *testing.T) {
	for _, repositories := range []int{1, 5} {
		t.Run(fmt.Sprint(repositories, " repositories"), func(t *testing.T) {
			s := newScene(t)
			watch := s.Watch()
			s.create("doomed")
			var commits []string
			for i := range repositories {
				commits = append(commits, s.Host.Repo(fmt.Sprint("acme/r", i)).Commit("main", githost.Files{"n": fmt.Sprint(i)}))
			}
			var all sync.WaitGroup
			succeed := func(args ...string) {
				if result := s.Pinbox(args...); result.Code != 0 {
					t.Errorf("pinbox %v: %v", args, result)
				}
			}
			for i := range 20 {
				all.Go(func() { succeed("create", fmt.Sprint("acme/r", i%repositories), "--name", fmt.Sprint("s", i)) })
			}
			all.Go(func() { succeed("rm", "doomed") })
			all.Go(func() {
				for range 5 {
					succeed("cache", "prune")
					time.Sleep(300 * time.Millisecond)
				}
			})
			all.Wait()
			for i := range 20 {
				s.equal("HEAD", s.Shell(fmt.Sprint("s", i), "git rev-parse HEAD; git status --porcelain"), commits[i%repositories])
			}
			s.equal("fetches, with the one for doomed", len(watch.SentTo(s.Token)), repositories+1)
			s.leavesNothing()
		})
	}
}
