package lab

import (
	"os"
	"os/exec"
	"slices"
	"strings"

	"pinbox/backend/lab/engine"
)

func (w *World) startEngine(options engine.Options) {
	w.t.Helper()
	options.Progress = os.Stderr
	e, err := engine.StartBeside(options)
	w.check(err)
	w.t.Cleanup(func() { w.check(e.Remove()) })
	w.Engine = e
	w.Setenv("DOCKER_HOST", e.Host())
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
		for name := range strings.FieldsSeq(w.Docker(listArgs(kind, w.Label)...)) {
			objects = append(objects, kind+" "+name)
		}
	}
	return objects
}

// dockerKinds is in the order in which they can be removed.
var dockerKinds = []string{"container", "volume", "network", "image"}

func listArgs(kind, label string) []string {
	switch kind {
	case "container":
		return []string{kind, "ls", "--all", "--filter", "label=" + label, "--format", "{{.Names}}"}
	case "image":
		// Homes share an image's content, and each has its own tag for it.
		_, id, _ := strings.Cut(label, "=")
		return []string{kind, "ls", "--filter", "reference=pinbox.invalid/*:*-" + id, "--format", "{{.Repository}}:{{.Tag}}"}
	}
	return []string{kind, "ls", "--filter", "label=" + label, "--format", "{{.Name}}"}
}

// startDocker is found before any test changes PATH.
var startDocker, _ = exec.LookPath("docker")

// RemoveDockerObjects removes what one home has on the engine that this process
// started with. A world does it for its own Label when it ends.
func (w *World) RemoveDockerObjects(label string) {
	docker := func(args ...string) []string {
		cmd := exec.Command(startDocker, args...)
		cmd.Env, cmd.Dir = startEnv, os.TempDir()
		out, _ := cmd.Output() // Pinbox may be removing the same thing.
		return strings.Fields(string(out))
	}
	// The image's layers stay as the build cache of the next world.
	flags := map[string][]string{"container": {"--force", "--volumes"}, "image": {"--no-prune"}}
	for _, kind := range dockerKinds {
		if names := docker(listArgs(kind, label)...); len(names) > 0 {
			docker(slices.Concat([]string{kind, "rm"}, flags[kind], names)...)
		}
	}
}
