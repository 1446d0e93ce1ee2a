package images

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pinbox/backend/lab/engine"
	"pinbox/backend/lab/githost"
)

func TestTheHostIsWithheldUntilApproved(t *testing.T) {
	s := newScene(t)
	const value = "a-value-of-the-host"
	s.Setenv("HOST_VALUE", value)
	s.Setenv("SHARED", filepath.Dir(s.WriteFile("shared/file", "from the host")))
	config := `{
		"image": "` + engine.ParentImage + `",
		"features": {"./f": {"token": "${localEnv:HOST_VALUE:fallback}"}},
		"initializeCommand": "cat README.md >>${localEnv:SHARED}/ran",
		"mounts": ["type=bind,source=${localEnv:SHARED},target=/shared,readonly"],
		"capAdd": ["SYS_PTRACE"], "runArgs": ["--shm-size", "96m"],
		"remoteEnv": {"VALUE": "${localEnv:HOST_VALUE:fallback}"},
		"postCreateCommand": "echo ${localEnv:HOST_VALUE:fallback} >/dev/shm/seen"
	}`
	s.repo.Commit("main", githost.Files{configPath: config, "README.md": "ran\n",
		".devcontainer/f/devcontainer-feature.json": "{}", ".devcontainer/f/install.sh": `echo "got $TOKEN" | tee /token`})
	runs := func(want int) {
		t.Helper()
		if ran, _ := os.ReadFile(filepath.Join(s.Dir, "shared", "ran")); strings.Count(string(ran), "ran") != want {
			t.Errorf("initializeCommand left %q, want %d runs", ran, want)
		}
	}
	// The default size of /dev/shm is 64 MiB, and on Podman 63.
	const probe = `cat /shared/file 2>/dev/null || printf none; echo; echo $VALUE; cat /dev/shm/seen; df -m --output=size /dev/shm | tail -1 | tr -d " " | sed s/63/64/
		echo $(( 0x$(sed -n 's/^CapBnd:\t//p' /proc/self/status) >> 19 & 1 ))`
	withheld, granted := []string{"none", "fallback", "fallback", "64", "0"}, []string{"from the host", value, value, "96", "1"}
	requests := []string{`"cat README.md >>${localEnv:SHARED}/ran"`, `Mount "${localEnv:SHARED}" from your machine at "/shared", read-only`,
		`"SYS_PTRACE"`, `"--shm-size=96m"`, `variable "HOST_VALUE"`}

	s.has(s.create("unattended"), requests...)
	s.prints("unattended", probe, withheld...)
	runs(0)

	screen := s.onTerminal("y\n", "create", "acme/app", "--name", "approved")
	s.has(screen, requests...)
	if asked := strings.Count(screen, "Allow this?"); asked != 1 {
		t.Errorf("it asked %d times:\n%s", asked, screen)
	}
	s.prints("approved", probe, granted...)
	runs(1)
	stored, _ := filepath.Glob(filepath.Join(s.Home, "*.db*"))
	s.prints("approved", "cat /token", "got "+value)
	s.has(screen, "got ***")
	s.lacks(s.Must("cat", stored...)+screen+s.MustPinbox("logs", "approved")+s.Docker("history", "--no-trunc", s.receipt("approved").Image), value)

	s.repo.Commit("main", githost.Files{configPath: strings.Replace(config, "96m", "97m", 1)})
	s.has(s.create("changed"), `not granted: Run with the docker flag "--shm-size=97m".`)
	s.prints("changed", probe, "from the host", value, value, "64", "1")
	runs(2)

	s.repo.Commit("stranger", githost.Files{"README.md": "a stranger ran\n"})
	s.repo.OpenPull(githost.Pull{Head: "stranger", Base: "main"})
	s.has(s.onTerminal("n\n", "create", "acme/app", "--name", "pull", "--ref", "refs/pull/1/head", "--workflow", "spike"), "may be a stranger's")
	s.prints("pull", probe, withheld...)
	runs(2)

	s.has(s.MustPinbox("approvals"), "acme/app", "SYS_PTRACE")
	s.MustPinbox("approvals", "revoke", "acme/app")
	s.lacks(s.MustPinbox("approvals"), "SYS_PTRACE")
}
