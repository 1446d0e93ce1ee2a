package lifecycle

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"testing"

	"pinbox/backend/lab/githost"
)

func TestAWorkflowsBranchIsTheUsersAndItsLogHasNoEnvValue(t *testing.T) {
	s := newScene(t)
	// As in most dev containers, root starts the container and another user works in it.
	s.repo.Commit("main", githost.Files{".devcontainer.json": fmt.Sprintf(`{"image": %q, "remoteUser": "daemon"}`, s.Getenv("PINBOX_BASE_IMAGE"))})
	value := githost.NewToken()
	s.WriteFile(s.Home+"/secrets/app.env", "KEY="+value+"\n")
	s.WriteFile(s.Home+"/workflows/spike.toml", "start_branch = true\nsetup_command = 'echo key is $KEY; test -e done'\n")
	s.MustPinbox("repo", "add", s.repo.URL(), "--env-file", "app.env")

	s.refused(1, saying("key is ***", "pinbox setup one"), "create", "acme/app", "--name", "one")
	s.equal("branch", s.Shell("one", "touch done; git add done; git commit -qm mine; git branch --show-current"), "pinbox/one")
	s.MustPinbox("setup", "one")
	if log := s.MustPinbox("logs", "one"); strings.Count(log, "key is ***") != 2 || strings.Contains(log, value) {
		t.Fatalf("the log:\n%s", log)
	}
}

func TestNothingRunsBetweenADeletesLookAndItsEnd(t *testing.T) {
	s := newScene(t)
	watch := s.Watch()
	container := s.create("one").Receipt.Container
	var state string
	removesIt := func(r *http.Request) bool {
		return r.Method == http.MethodDelete && strings.HasSuffix(r.URL.Path, container)
	}
	s.interruptAt(watch, removesIt, func(*exec.Cmd) {
		state = s.Run(s.Command("docker", "--host", os.Getenv("DOCKER_HOST"), "inspect", "--format", "{{.State.Status}}", container)).Stdout
	}, "rm", "one")
	if state = strings.TrimSpace(state); state == "" || state == "running" {
		t.Fatalf("the sandbox was %q after the look", state)
	}
}
