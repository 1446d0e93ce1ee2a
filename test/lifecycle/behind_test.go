package lifecycle

import (
	"strings"
	"testing"

	"pinbox/backend/lab"
	"pinbox/backend/lab/githost"
)

const makeWork = "echo mine > notes; git add notes; git commit -qm mine; echo more >> notes; echo home > ~/file"

func (s *scene) hasWork(name string) {
	s.t.Helper()
	var result lab.Result
	// The engine may still be carrying out a killed command's last request, such as a stop.
	for range 3 {
		if result = s.Pinbox("exec", name, "--", "sh", "-c", "git log -1 --format=%s; cat notes ~/file src/a.txt"); result.Code == 0 {
			break
		}
	}
	s.equal("the work in "+name, result, lab.Result{Stdout: "mine\nmine\nmore\nhome\na\n"})
}

func TestWorkSurvivesWhatUsersDoBehindOurBack(t *testing.T) {
	s := newScene(t, lab.OwnEngine()).overlaid()
	s.create("parent")
	s.repo.Commit("main", githost.Files{"README.md": "a second layer\n"})
	container := s.create("one").Receipt.Container
	s.MustPinbox("rm", "parent")
	s.Shell("one", makeWork)
	// Pruning with -a takes every image that no container has, and the lab cannot pull its parent again.
	s.Docker("run", "--detach", "--network", "none", s.Getenv("PINBOX_BASE_IMAGE"), "sleep", "infinity")

	for _, command := range [][]string{{"volume", "prune", "-f"}, {"network", "prune", "-f"}, {"container", "prune", "-f"}, {"system", "prune", "-af"}} {
		s.MustPinbox("stop", "one")
		s.Docker(command...)
		s.equal("after docker "+strings.Join(command, " "), s.statuses(), map[string]string{"one": "stopped"})
		s.hasWork("one")
	}
	s.equal("the lasting note", s.inspect("one").Warnings[0].Code, "container_replaced")

	s.Docker("rm", "--force", container)
	s.Docker("volume", "rm", container+"-workspace-1000-1000", container+"-workspace-1000-1000-work")
	s.hasWork("one")

	s.restartEngine()
	s.hasWork("one")
	s.leavesNothing()
}

func (s *scene) restartEngine() {
	s.t.Helper()
	if err := s.Engine.Stop(); err != nil {
		s.t.Fatal(err)
	}
	if err := s.Engine.Start(); err != nil {
		s.t.Fatal(err)
	}
}

func TestALostDatabaseLosesNoWork(t *testing.T) {
	s := newScene(t)
	old := s.create("one")
	s.Shell("one", makeWork)
	s.Docker("rm", "--force", old.Receipt.Container)
	s.loseDatabase()
	s.refused(6, saying("already exists"), "create", "acme/app", "--name", "one")
	s.equal("pin", s.inspect("one").Pin(), old.Pin())
	s.MustPinbox("cache", "prune", "--all")
	s.hasWork("one")

	s.loseDatabase()
	s.hasWork("one")
	s.leavesNothing()
}

func TestAHalfDeletedWorkspaceIsReportedAndLeftAlone(t *testing.T) {
	s := newScene(t).overlaid()
	container := s.create("one").Receipt.Container
	s.Shell("one", makeWork)
	s.Docker("rm", "--force", container)
	snapshot := strings.TrimPrefix(s.objects("volume", "snapshot")[0], "volume ")
	s.Docker("volume", "rm", snapshot)
	before := s.objects("volume")

	s.equal("statuses", s.statuses(), map[string]string{"one": "damaged"})
	s.refused(6, saying("removed outside Pinbox", snapshot), "start", "one")
	s.refused(6, saying("could not look for unsaved work"), "rm", "one")
	s.equal("volumes", s.objects("volume"), before)
	s.equal("a new sandbox", s.create("two").Commit, s.commit)
	s.leavesNothing()
}
