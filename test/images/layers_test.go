package images

import (
	"path/filepath"
	"testing"

	"pinbox/backend/lab"
	"pinbox/backend/lab/engine"
	"pinbox/backend/lab/githost"
)

func (s *scene) configure(path, content string) { s.WriteFile(filepath.Join(s.Home, path), content) }

func TestLayersStackAndBuildOnce(t *testing.T) {
	s := newScene(t)
	s.repo.Commit("main", githost.Files{"README.md": "hello\n"})
	s.configure("layers/flow.Dockerfile", "RUN echo workflow $PINBOX_USER >>/order\nUSER pinbox\n")
	s.configure("workflows/flow.toml", "description = \"Test\"\nimage_layer_file = \"flow.Dockerfile\"\n")
	s.configure("layers/app.Dockerfile", "\uFEFF# syntax=docker/dockerfile:1\r\nRUN --mount=type=cache,target=/cache <<EOF\r\n"+
		"echo repository $(id -u) >>/order\r\nEOF\r\nCOPY --link <<EOF /note\r\nhere\r\nEOF\r\nENV TOOL=ready\r\n")
	s.MustPinbox("repo", "add", "acme/app", "--image-layer-file", "app.Dockerfile")

	s.has(s.create("one", "--workflow", "flow"), "Building layers/flow.Dockerfile", "Building layers/app.Dockerfile")
	s.prints("one", "cat /order /note; echo $TOOL; id -un", "workflow pinbox", "repository 0", "here", "ready", "pinbox")
	s.lacks(s.create("two", "--workflow", "flow"), "Building")

	s.configure("layers/app.Dockerfile", "RUN echo about to fail && exit 3\n")
	failure := s.refused("three", "--workflow", "flow")
	s.has(failure, "\nabout to fail\n", "Building layers/app.Dockerfile failed at: RUN echo about to fail && exit 3")
	s.lacks(failure, "Building layers/flow.Dockerfile")

	s.configure("layers/app.Dockerfile", "VOLUME /workspace/out\n")
	s.has(s.Pinbox("rebuild", "two", "--yes").Stderr, `the VOLUME "/workspace/out"`)

	s.configure("layers/app.Dockerfile", "# a comment\n\nFROM debian\n")
	s.has(s.Pinbox("rebuild", "two", "--yes").Stderr, "layers/app.Dockerfile, line 3: a layer has no FROM")
}

// daemonParent makes a parent with this machine's Docker daemon, because the lab can download none.
const daemonParent = `set -e
	PATH=/usr/sbin:/usr/bin
	programs=$(which dockerd docker docker-init docker-proxy containerd containerd-shim-runc-v2 runc iptables)
	libraries=$(ldd $programs 2>/dev/null | grep -o ' /[^ ]*' | sed 's|^ /lib|/usr/lib|' | sort -u)
	# The parent's own libraries stay, because it may be of a newer Debian.
	libraries=$(docker run --rm --network none "$1" sh -c 'for file; do [ -e $file ] || echo $file; done' sh $libraries)
	container=$(docker create "$1" true)
	tar -ch --hard-dereference $programs $libraries /usr/lib/*/xtables | docker cp - "$container:/"
	docker commit "$container" localhost/with-daemon
	docker rm "$container"`

func TestANestedDaemonRunsAndSurvivesAnUncleanStop(t *testing.T) {
	s := newScene(t, lab.Podman())
	s.repo.Commit("main", githost.Files{"README.md": "hello\n"})
	s.Must("sh", "-c", daemonParent, "sh", engine.ParentImage)
	s.Setenv("PINBOX_BASE_IMAGE", "localhost/with-daemon")
	s.MustPinbox("repo", "add", "acme/app", "--docker-in-docker")
	s.create("one")

	const nested = `docker run --rm tiny /bin/dash -c 'echo nested $$'`
	s.prints("one", `tar -chP /bin/dash $(ldd /bin/dash | grep -o '/[^ ]*') | docker import - tiny >/dev/null; id -un; `+nested, "pinbox", "nested 1")
	s.Docker("kill", s.receipt("one").Container)
	s.Eventually("the sandbox to stop", func() bool { return s.Docker("ps", "--quiet") == "" })
	s.prints("one", nested, "nested 1")
}
