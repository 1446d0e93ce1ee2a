package lab

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"pinbox/backend/lab/engine"
)

func (w *World) startEngine(options engine.Options) {
	w.t.Helper()
	w.NeedPrivateLab()
	options.Progress = os.Stderr
	e, err := engine.StartBeside(options)
	w.check(err)
	w.t.Cleanup(func() { w.check(e.Remove()) })
	w.Engine = e
	w.Setenv("DOCKER_HOST", e.Host())
}

// NeedPrivateLab ends a test that cannot run on the user's own engine: it fails in CI, and elsewhere
// is skipped with the reason.
func (w *World) NeedPrivateLab() {
	w.t.Helper()
	if engine.InPrivateLab() {
		return
	}
	const reason = "this test needs the lab's private engine, which needs Linux and root"
	if test, ok := w.t.(interface{ Skip(args ...any) }); ok && os.Getenv("CI") == "" {
		test.Skip(reason)
	}
	w.t.Fatalf(reason)
}

// Docker is Must for the docker CLI.
func (w *World) Docker(args ...string) string {
	w.t.Helper()
	return w.Must("docker", args...)
}

// DockerObjects lists what the engine has of this world, each as "KIND NAME".
// The kinds are container, volume, network and image.
func (w *World) DockerObjects() []string {
	w.t.Helper()
	var objects []string
	for _, kind := range dockerKinds {
		for _, name := range w.list(kind, func(args ...string) *exec.Cmd { return w.Command("docker", args...) }) {
			objects = append(objects, kind+" "+name)
		}
	}
	return objects
}

// list names the world's objects of one kind. Podman fails a listing while another world removes an image.
func (w *World) list(kind string, docker func(args ...string) *exec.Cmd) []string {
	w.t.Helper()
	var listed Result
	w.Eventually("a listing of each "+kind, func() bool {
		listed = w.Run(docker(listArgs(kind, w.Label)...))
		return listed.Code == 0
	})
	return ownOnly(kind, w.Label, strings.Fields(listed.Stdout))
}

// dockerKinds is in the order in which they can be removed.
var dockerKinds = []string{"container", "volume", "network", "image"}

func listArgs(kind, label string) []string {
	switch kind {
	case "container":
		return []string{kind, "ls", "--all", "--filter", "label=" + label, "--format", "{{.Names}}"}
	case "image":
		// Homes share an image's content, and each has its own tag for it.
		return []string{kind, "ls", "--filter", "reference=pinbox.invalid/*:*-" + homeID(label), "--format", "{{.Repository}}:{{.Tag}}"}
	}
	return []string{kind, "ls", "--filter", "label=" + label, "--format", "{{.Name}}"}
}

// ownOnly drops other homes' tags, which Podman lists along with a matching one.
func ownOnly(kind, label string, names []string) []string {
	return slices.DeleteFunc(names, func(name string) bool { return kind == "image" && !strings.HasSuffix(name, "-"+homeID(label)) })
}

// startDocker is found before any test changes PATH.
var startDocker, _ = exec.LookPath("docker")

// tidy runs docker on the engine that this process started with, and returns the words that it prints.
func tidy(args ...string) []string {
	cmd := exec.Command(startDocker, args...)
	cmd.Env, cmd.Dir = startEnv, "/"
	out, _ := cmd.Output() // Pinbox may be removing the same thing.
	return strings.Fields(string(out))
}

// RemoveDockerObjects removes what the home with this label has on the lab's engine. A world does it when it ends.
func RemoveDockerObjects(label string) {
	flags := map[string][]string{"container": {"--force", "--volumes"}}
	if engine.InPrivateLab() {
		flags["image"] = []string{"--no-prune"} // Another world's build may be using the layers.
	}
	for _, kind := range dockerKinds {
		if names := ownOnly(kind, label, tidy(listArgs(kind, label)...)); len(names) > 0 {
			tidy(slices.Concat([]string{kind, "rm"}, flags[kind], names)...)
		}
	}
}

// KeeperLabel stands for the home under whose name a lab keeps base images, so that the next world builds none.
func KeeperLabel(labDir string) string { return "pinbox.home=" + filepath.Base(labDir) }

func keepBaseImage(label string) {
	for _, tag := range tidy(listArgs("image", label)...) {
		if strings.HasPrefix(tag, "pinbox.invalid/base:") {
			tidy("tag", tag, strings.TrimSuffix(tag, homeID(label))+homeID(KeeperLabel(engine.LabDir)))
		}
	}
}

func homeID(label string) string { return strings.TrimPrefix(label, "pinbox.home=") }
