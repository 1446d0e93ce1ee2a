// Package images tests layers and dev containers through the CLI, on real engines.
package images

import (
	"encoding/json"
	"strings"
	"testing"

	"pinbox/backend/lab"
	"pinbox/backend/lab/engine"
	"pinbox/backend/lab/githost"
)

const (
	configPath = ".devcontainer/devcontainer.json"
	fromParent = "FROM " + engine.ParentImage + "\n"
)

type scene struct {
	*lab.World
	t    *testing.T
	repo *githost.Repo
}

func newScene(t *testing.T, options ...lab.Option) *scene {
	t.Parallel()
	w := lab.New(t, options...)
	return &scene{World: w, t: t, repo: w.Host.Repo("acme/app")}
}

// create makes a sandbox with no terminal, and returns the progress and warnings.
func (s *scene) create(name string, args ...string) string {
	s.t.Helper()
	result := s.Pinbox(append([]string{"create", "acme/app", "--name", name}, args...)...)
	if result.Code != 0 {
		s.t.Fatalf("creating %s: %s\n%s", name, result, s.Pinbox("inspect", name, "--json").Stdout)
	}
	return result.Stderr
}

// refused tries to make a sandbox, and returns why that failed.
func (s *scene) refused(name string, args ...string) string {
	s.t.Helper()
	result := s.Pinbox(append([]string{"create", "acme/app", "--name", name}, args...)...)
	if result.Code == 0 {
		s.t.Fatalf("%s was created: %s", name, result)
	}
	return result.Stderr
}

// onTerminal runs pinbox with these lines typed ahead, and returns the screen.
func (s *scene) onTerminal(typed string, args ...string) string {
	s.t.Helper()
	// The last line refuses a question that nobody expected, where it would otherwise hang.
	result := s.OnTerminal(typed+"n\n", args...)
	if result.Code != 0 {
		s.t.Fatalf("pinbox %s: %s", args, result)
	}
	return result.Stdout
}

type receipt struct {
	Container, Image  string
	Granted, Withheld []string
	Ports             []int
}

func (s *scene) receipt(name string) receipt {
	s.t.Helper()
	var sandbox struct{ Receipt receipt }
	if err := json.Unmarshal([]byte(s.MustPinbox("inspect", name, "--json")), &sandbox); err != nil {
		s.t.Fatal(err)
	}
	return sandbox.Receipt
}

func (s *scene) prints(sandbox, script string, want ...string) {
	s.t.Helper()
	if got := s.Shell(sandbox, script); got != strings.Join(want, "\n") {
		s.t.Errorf("%s in %s printed\n%s\nwant\n%s", script, sandbox, got, strings.Join(want, "\n"))
	}
}

func (s *scene) has(text string, parts ...string) {
	s.t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			s.t.Errorf("%q is missing from\n%s", part, text)
		}
	}
}

func (s *scene) lacks(text string, parts ...string) {
	s.t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			s.t.Errorf("%q is in\n%s", part, text)
		}
	}
}
