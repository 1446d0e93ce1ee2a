package profiles

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pinbox/backend/lab/githost"
)

// assertNowhere looks through the outputs and all that Pinbox keeps on disk.
func (s scene) assertNowhere(value string, outputs ...string) {
	s.t.Helper()
	for _, dir := range []string{s.Home, s.UserHome} {
		err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || !entry.Type().IsRegular() {
				return err
			}
			content, err := os.ReadFile(path)
			outputs = append(outputs, path+": "+string(content))
			return err
		})
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			s.t.Fatal(err)
		}
	}
	for _, output := range outputs {
		if strings.Contains(output, value) {
			s.t.Errorf("the secret is in %.200q", output)
		}
	}
}

func TestSecretsInARealKeyring(t *testing.T) {
	s := newScene(t)
	s.StartKeyring()
	value := `a b"'$\%:é` + rand.Text()
	other := s.AddHost("")
	repo := other.Repo("acme/app", githost.OnlyFor(value))
	repo.Commit("main", githost.Files{"a": "a\n"})
	outputs := []string{
		s.ended(s.Pinbox("repo", "add", repo.URL(), "--submodule-credential", other.URL()+"=work"), 0, "does not exist yet"),
		s.ended(s.withStdin("an old value\n", "secret", "set", "work"), 0),
		s.ended(s.withStdin(value+"\r\n", "secret", "set", "work", "--json"), 0, `"app"`),
		s.ended(s.withStdin("", "secret", "set", "work"), 2, "empty"),
		s.ended(s.withStdin(strings.Repeat(value, 100), "secret", "set", "work"), 2, "longer than 2560 bytes"),
		s.ended(s.Pinbox("secret", "set", "work", value), 2),
		s.ended(s.Pinbox("secret", "set", "work="+value), 2),
		s.ended(s.Pinbox("secret", "ls"), 0, "work", "app"),
		// Only the exact value opens this repository.
		s.ended(s.Pinbox("create", "app"), 0),
	}
	s.assertNowhere(value, outputs...)

	s.ended(s.withStdin("x", "secret", "set", "spare"), 0)
	s.ended(s.Pinbox("secret", "rm", "work"), 0, "These repositories use work", "app")
	s.ended(s.Pinbox("secret", "rm", "work"), 3, "no secret named")
	s.ended(s.Pinbox("create", "app", "--name", "two"), 3, "pinbox secret set work")

	s.LockKeyring()
	s.assertNowhere(value, s.ended(s.withStdin(value, "secret", "set", "work"), 5, "The keyring is locked."))
	s.ended(s.Pinbox("secret", "rm", "spare"), 5, "The keyring is locked.")
	if names := s.MustPinbox("secret", "ls"); !strings.HasPrefix(names, "spare\t") || strings.Contains(names, "work") {
		t.Errorf("with a locked keyring, the names are %q", names)
	}
}

func TestWithNoKeyringNothingFallsBackToAFile(t *testing.T) {
	s := newScene(t)
	value := rand.Text()
	s.assertNowhere(value, s.ended(s.withStdin(value, "secret", "set", "work"), 5, "No keyring is running"))
	s.equal(s.MustPinbox("secret", "ls", "--json"), "[]")
	s.MustPinbox("repo", "add", "acme/app", "--submodule-credential", "gitlab.example=work")
}
