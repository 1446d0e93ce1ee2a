//go:build soak

package images

import (
	"testing"

	"pinbox/backend/lab"
	"pinbox/backend/lab/githost"
)

func TestOnPodmanAVolumeAtTheWorkspaceNeedsRoot(t *testing.T) {
	s := newScene(t, lab.Podman())
	s.repo.Commit("main", githost.Files{
		"Dockerfile":                           fromParent + "RUN useradd -m dev\nVOLUME /workspace\n",
		".devcontainer/dev/devcontainer.json":  `{"build": {"dockerfile": "../../Dockerfile"}, "remoteUser": "dev"}`,
		".devcontainer/root/devcontainer.json": `{"build": {"dockerfile": "../../Dockerfile"}, "remoteUser": "root"}`,
	})
	s.has(s.create("dev", "--devcontainer", "dev"), `the VOLUME "/workspace", where Podman would let only root write`)
	s.lacks(s.create("root", "--devcontainer", "root"), "VOLUME \"")
	for sandbox, user := range map[string]string{"dev": "pinbox", "root": "root"} {
		s.prints(sandbox, "id -un; touch new; git status --short", user, "?? new")
		s.has(s.MustPinbox("diff", sandbox, "--stat"), "new")
	}
}
