package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"pinbox/backend/home"
	"pinbox/backend/lab"
	"pinbox/backend/lab/githost"
)

// bench is the world of one benchmark.
type bench struct {
	*lab.World
	*report
	options

	t githost.T
	// warmUps is how many rounds of a race are not counted.
	warmUps int
}

func newBench(t githost.T, o options, results *report) *bench {
	b := &bench{lab.New(t), results, o, t, 1}
	b.Must("git", "config", "--global", "credential.helper", "!gh auth git-credential")
	return b
}

func (b *bench) check(err error) {
	if err != nil {
		b.t.Fatalf("%v", err)
	}
}

// contender does its job once, tidies up, and returns how long the job alone took.
type contender func() time.Duration

// race runs the contenders in turns and returns each one's median. Before each round, prepare runs unless it is nil.
func (b *bench) race(prepare func(), contenders ...contender) []time.Duration {
	times := make([][]time.Duration, len(contenders))
	for round := range b.warmUps + b.runs {
		if prepare != nil {
			prepare()
		}
		for turn := range contenders {
			i := (turn + round) % len(contenders) // Nobody always goes first.
			if took := contenders[i](); round >= b.warmUps {
				times[i] = append(times[i], took)
			}
		}
	}
	medians := make([]time.Duration, len(times))
	for i := range times {
		medians[i] = median(times[i])
	}
	return medians
}

func median[T ~int64](values []T) T {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

// time runs commands one after another.
func (b *bench) time(commands ...*exec.Cmd) (took time.Duration, stdout string) {
	if !b.quick {
		b.Must("sync") // Nobody pays for writing out the last one's files.
	}
	start := time.Now()
	for _, cmd := range commands {
		stdout = b.must(cmd)
	}
	return time.Since(start), stdout
}

func (b *bench) must(cmd *exec.Cmd) string {
	result := b.Run(cmd)
	if result.Code != 0 {
		b.t.Fatalf("%s: %s", cmd, result)
	}
	return strings.TrimSpace(result.Stdout)
}

func (b *bench) command(name string, args ...string) contender {
	return func() time.Duration {
		took, _ := b.time(b.Command(name, args...))
		return took
	}
}

// cli prepares a command of one installation of Pinbox.
type cli func(args ...string) *exec.Cmd

func (b *bench) overlaid(args ...string) *exec.Cmd { return b.Command("pinbox", args...) }

// copying is a second installation, which acts as on an engine without overlay mounts.
func (b *bench) copying() cli {
	folders, err := home.At(filepath.Join(b.Dir, "copying"))
	b.check(err)
	b.t.Cleanup(func() { lab.RemoveDockerObjects("pinbox.home=" + folders.ID) })
	return func(args ...string) *exec.Cmd {
		cmd := b.overlaid(args...)
		cmd.Env = append(cmd.Env, "PINBOX_HOME="+folders.Data, "PINBOX_WORKSPACES=copy")
		return cmd
	}
}

// creates times `pinbox create`, and then checks that the sandbox is at the repository's head.
func (b *bench) creates(pinbox cli, repo **githost.Repo) contender {
	return func() time.Duration {
		took, _ := b.time(pinbox("create", (*repo).FullName, "--name", "timed"))
		b.expectHead(*repo, pinbox("exec", "timed", "--", "git", "rev-parse", "HEAD"))
		b.must(pinbox("rm", "timed"))
		return took
	}
}

func (b *bench) expectHead(repo *githost.Repo, revParse *exec.Cmd) {
	if got, want := b.must(revParse), repo.Head("main"); got != want {
		b.t.Fatalf("%s is at %s, not %s", repo.FullName, got, want)
	}
}

const peerName = "clone + devcontainer up"

// peer times a shallow clone and `devcontainer up`, as quick as they can be made: the image is
// there, no user is remapped, no shell is probed, and submodules come in parallel.
func (b *bench) peer(repo **githost.Repo) contender {
	dir := filepath.Join(b.Dir, "clone")
	config := b.WriteFile("peer/devcontainer.json", fmt.Sprintf(`{"image": %q, %s}`, b.Getenv("PINBOX_BASE_IMAGE"), quickPeer))
	return func() time.Duration {
		clone := []string{"clone", "--quiet", "--depth=1", (*repo).URL(), dir}
		up := []string{"up", "--workspace-folder", dir, "--id-label", b.Label, "--id-label", "bench=peer"}
		root := (*repo).Git("ls-tree", "--name-only", "main")
		if strings.Contains(root, ".gitmodules") {
			clone = append(clone, "--recurse-submodules", "--shallow-submodules", "--jobs=8")
		}
		if !strings.Contains(root, ".devcontainer") {
			up = append(up, "--config", config)
		}
		took, _ := b.time(b.Command("git", clone...), b.Command(b.devcontainer, up...))
		container := b.container("bench=peer")
		b.expectHead(*repo, b.Command("docker", "exec", container, "git", "-c", "safe.directory=*", "-C", "/workspaces/clone", "rev-parse", "HEAD"))
		b.Docker("rm", "--force", container)
		b.check(os.RemoveAll(dir))
		return took
	}
}

const quickPeer = `"userEnvProbe": "none", "updateRemoteUserUID": false`

// container returns the world's one running container with a label.
func (b *bench) container(label string) string {
	return b.Docker("ps", "--quiet", "--filter", "label="+b.Label, "--filter", "label="+label)
}
