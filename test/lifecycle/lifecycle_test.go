package lifecycle

import (
	"cmp"
	"path/filepath"
	"strings"
	"testing"

	"pinbox/app/api"
	"pinbox/backend/lab"
)

func TestSandboxFromCreateToRestore(t *testing.T) {
	s := newScene(t)
	watch := s.Watch()
	first := s.create("one")
	s.equal("pin", []any{first.Commit, first.Ref, first.Verified, first.Receipt.Workspace}, []any{s.commit, "refs/heads/main", true, cmp.Or(s.Getenv("PINBOX_WORKSPACES"), "overlay")})
	s.equal("inside", s.Shell("one", `git rev-parse HEAD; git symbolic-ref -q HEAD; git status --porcelain; pwd; id -u; sudo id -u
		find /workspace ! -user pinbox; git config user.name; git config user.email; ls /.pinbox/guard 2>/dev/null; grep -c 'init$' /proc/1/comm`),
		strings.Join([]string{s.commit, "/workspace", "1000", "0", lab.UserName, lab.UserEmail, "1"}, "\n"))
	s.equal("grants", s.Docker("inspect", "--format", `{{.HostConfig.Privileged}} {{range .Mounts}}{{if ne .Type "volume"}}{{.Source}}{{end}}{{end}}`, first.Receipt.Container), "false")

	second := decode[api.Sandbox](s, "create", "acme/app")
	s.equal("default name", second.Name, "app-main")
	s.equal("couriers after a cached create", len(watch.SentTo(s.Token)), 1)
	s.refused(6, saying("already exists"), "create", "acme/app", "--name", "one")

	s.Shell("one", "echo mine > notes; mkdir build; echo build > .git/info/exclude; echo ignored > build/out; echo kept > ~/kept")
	s.equal("the other sandbox", s.Shell("app-main", "ls"), "README.md\ndocs\nsrc")
	s.MustPinbox("stop", "one")
	s.equal("statuses", s.statuses(), map[string]string{"one": "stopped", "app-main": "running"})
	s.refused(6, saying("notes", "pinbox rm --force one"), "rm", "one")
	s.MustPinbox("rm", "--force", "one", "app-main")
	s.equal("statuses", s.statuses(), map[string]string{"one": "deleted"})
	s.MustPinbox("cache", "prune")

	s.Host.Revoke(s.Token)
	s.MustPinbox("restore", "one")
	s.equal("restored", s.Shell("one", "cat notes build/out ~/kept README.md"), "mine\nignored\nkept\nhello")
	s.leavesNothing()
	s.refused(3, saying("No deleted sandbox"), "restore", "one")
}

func TestAnotherEngineOrNoneMeansUnreachable(t *testing.T) {
	s := newScene(t)
	s.create("one")
	s.Shell("one", "echo mine > notes")
	own := s.Getenv("DOCKER_HOST")
	other := lab.New(t, lab.OwnEngine())
	for host, reason := range map[string]string{other.Getenv("DOCKER_HOST"): "another Docker engine", "unix://" + filepath.Join(s.Dir, "none.sock"): "not running"} {
		s.Setenv("DOCKER_HOST", host)
		s.equal("statuses", s.statuses(), map[string]string{"one": "unreachable"})
		s.refused(5, saying(reason), "start", "one")
		s.refused(5, saying(reason), "rm", "one")
	}
	s.Setenv("DOCKER_HOST", own)
	s.equal("work", s.Shell("one", "cat notes"), "mine")
}

func TestTwoHomesKeepApart(t *testing.T) {
	s := newScene(t)
	other := &scene{World: lab.New(t), t: t}
	other.Host.Repo("acme/app").Commit("main")
	s.create("same")
	other.create("same")
	s.Shell("same", "echo mine > notes")
	s.MustPinbox("stop", "same")
	before := s.objects()
	other.leavesNothing()
	s.equal("objects", s.objects(), before)
	s.equal("work", s.Shell("same", "cat notes"), "mine")
}

func TestBadInputIsRefusedBeforeAnythingIsRecorded(t *testing.T) {
	s := newScene(t)
	s.refused(2, saying("cannot be a sandbox's name", `"my-box"`), "create", "acme/app", "--name", "My Box")
	s.refused(2, saying("--depth"), "create", "acme/app", "--depth", "0")
	s.refused(2, saying("not a network"), "create", "acme/app", "--network", "host")
	s.refused(2, saying("unknown flag", "pinbox create --help"), "create", "acme/app", "--branch", "x")
	s.refused(3, saying("nope"), "create", "acme/app", "--ref", "nope")
	s.refused(3, saying("no sandbox named", "pinbox ls"), "inspect", "nope")
	s.equal("statuses", s.statuses(), map[string]string{})
	s.equal("objects", s.DockerObjects(), []string{})
}
