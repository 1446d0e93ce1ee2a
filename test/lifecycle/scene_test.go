// Package lifecycle tests creating, forking, deleting and recovering sandboxes through the built CLI.
package lifecycle

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pinbox/app/api"
	"pinbox/backend/lab"
	"pinbox/backend/lab/githost"
)

// scene is a world with one private repository, acme/app.
type scene struct {
	*lab.World
	t    *testing.T
	repo *githost.Repo
	// commit is the first commit of main.
	commit string
}

func newScene(t *testing.T, options ...lab.Option) *scene {
	t.Helper()
	t.Parallel()
	w := lab.New(t, options...)
	repo := w.Host.Repo("acme/app")
	commit := repo.Commit("main", githost.Files{"README.md": "hello\n", "src/a.txt": "a\n", "src/deep/b.txt": "b\n", "docs/c.txt": "c\n"})
	return &scene{World: w, t: t, repo: repo, commit: commit}
}

// overlaid is for a test of what only copy-on-write workspaces have, whatever the run's mode.
func (s *scene) overlaid() *scene {
	s.Setenv("PINBOX_WORKSPACES", "")
	return s
}

// inBothModes runs a test with copy-on-write workspaces and with copied ones.
func inBothModes(t *testing.T, test func(t *testing.T, s *scene)) {
	t.Helper()
	t.Parallel()
	for _, mode := range []string{"overlay", "copy"} {
		t.Run(mode, func(t *testing.T) {
			s := newScene(t).overlaid()
			if mode == "copy" {
				s.Setenv("PINBOX_WORKSPACES", mode)
			}
			test(t, s)
		})
	}
}

func decode[T any](s *scene, args ...string) (value T) {
	s.t.Helper()
	if err := json.Unmarshal([]byte(s.MustPinbox(append(args, "--json")...)), &value); err != nil {
		s.t.Fatal(err)
	}
	return value
}

func (s *scene) create(name string, flags ...string) api.Sandbox {
	s.t.Helper()
	return decode[api.Sandbox](s, append([]string{"create", "acme/app", "--name", name}, flags...)...)
}

func (s *scene) inspect(name string) api.Sandbox {
	s.t.Helper()
	return decode[api.Sandbox](s, "inspect", name)
}

// statuses maps the name of each sandbox, deleted ones too, to its status.
func (s *scene) statuses() map[string]string {
	s.t.Helper()
	statuses := map[string]string{}
	for _, sandbox := range decode[[]api.Sandbox](s, "ls", "--all") {
		statuses[sandbox.Name] = string(sandbox.Status)
	}
	return statuses
}

func (s *scene) equal(what string, got, want any) {
	s.t.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		s.t.Fatalf("%s:\n got %v\nwant %v", what, got, want)
	}
}

// refused runs a command that must fail with this exit code and say all of these words.
func (s *scene) refused(code int, words []string, args ...string) {
	s.t.Helper()
	result := s.Pinbox(args...)
	for _, word := range words {
		if result.Code != code || !strings.Contains(result.Stderr, word) {
			s.t.Fatalf("pinbox %v: want exit code %d and %q, got %v", args, code, word, result)
		}
	}
}

func saying(words ...string) []string { return words }

// tree lists the workspace outside .git: each path with its type, mode, owner and content.
func (s *scene) tree(name string) string {
	s.t.Helper()
	return s.Shell(name, `find . -path ./.git -prune -o -printf '%p %y %m %u %l\n' | sort
		find . -path ./.git -prune -o -type f -exec sha1sum {} + | sort`)
}

// objects lists the world's Docker objects whose line has all of these words.
func (s *scene) objects(words ...string) (matching []string) {
next:
	for _, object := range s.DockerObjects() {
		for _, word := range words {
			if !strings.Contains(object, word) {
				continue next
			}
		}
		matching = append(matching, object)
	}
	slices.Sort(matching)
	return matching
}

// leavesNothing deletes every sandbox, prunes, and checks that the engine has nothing of ours.
func (s *scene) leavesNothing() {
	s.t.Helper()
	for name, status := range s.statuses() {
		if status != "deleted" {
			s.MustPinbox("rm", "--force", name)
		}
	}
	s.MustPinbox("cache", "prune", "--all")
	s.equal("left on the engine", s.DockerObjects(), []string{})
}

func (s *scene) loseDatabase() {
	s.t.Helper()
	files, _ := filepath.Glob(filepath.Join(s.Home, "pinbox.db*"))
	for _, file := range files {
		if err := os.Remove(file); err != nil {
			s.t.Fatal(err)
		}
	}
}
