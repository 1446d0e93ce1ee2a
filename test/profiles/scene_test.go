// Package profiles tests profiles, workflows, hooks and secrets through the CLI.
package profiles

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"pinbox/backend/lab"
	"pinbox/backend/profile"
)

type scene struct {
	*lab.World
	t *testing.T
}

func newScene(t *testing.T) scene {
	t.Parallel()
	return scene{World: lab.New(t), t: t}
}

// config writes a file in the config folder.
func (s scene) config(name, content string) string {
	return s.WriteFile(filepath.Join(s.Home, name), content)
}

func (s scene) withStdin(stdin string, args ...string) lab.Result {
	command := s.Command("pinbox", args...)
	command.Stdin = strings.NewReader(stdin)
	return s.Run(command)
}

func (s scene) profile(id string) (p profile.Profile) {
	s.t.Helper()
	if err := json.Unmarshal([]byte(s.MustPinbox("repo", "show", id, "--json")), &p); err != nil {
		s.t.Fatal(err)
	}
	return p
}

func (s scene) equal(got, want string) {
	s.t.Helper()
	if got != want {
		s.t.Errorf("\n got %q\nwant %q", got, want)
	}
}

// ended checks a command's exit code and what it said, and returns all its output.
func (s scene) ended(result lab.Result, code int, says ...string) string {
	s.t.Helper()
	output := result.Stdout + result.Stderr
	if result.Code != code {
		s.t.Fatalf("want exit code %d: %s", code, result)
	}
	for _, part := range says {
		if !strings.Contains(output, part) {
			s.t.Errorf("want %q in: %s", part, output)
		}
	}
	return output
}
