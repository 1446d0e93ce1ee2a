package hostcmd

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestProgramsAreFoundWithADesktopsPath(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("PATH", "/usr/bin:/bin")
	bin := filepath.Join(home, ".local", "bin")
	if err := errors.Join(os.MkdirAll(bin, 0o755),
		os.WriteFile(filepath.Join(bin, "outer"), []byte("#!/bin/sh\ninner\n"), 0o755),
		os.WriteFile(filepath.Join(bin, "inner"), []byte("#!/bin/sh\necho found\n"), 0o755),
	); err != nil {
		t.Fatal(err)
	}
	command, err := Command(t.Context(), "outer")
	if err != nil {
		t.Fatal(err)
	}
	if out, err := command.Output(); string(out) != "found\n" {
		t.Errorf("got %q, %v", out, err)
	}
	if _, err := Find("pinbox-absent"); !errors.Is(err, ErrMissing) {
		t.Errorf("an absent program: %v", err)
	}
}

func TestGitIdentity(t *testing.T) {
	config := filepath.Join(t.TempDir(), "config")
	t.Setenv("GIT_CONFIG_GLOBAL", config)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	if err := os.WriteFile(config, []byte("[user]\nname = Old\nname = Mona \\\"M\\\" Lisa\nemail = m@example.com\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if name, email := GitIdentity(t.Context()); name != `Mona "M" Lisa` || email != "m@example.com" {
		t.Errorf("got %q, %q", name, email)
	}
}

func TestVersionOrder(t *testing.T) {
	for number, want := range map[string]bool{"2.9.5": true, "2.31.1.windows.1": true, "2.32.0": false, "2.100.0": false, "3.0": false, "DEV": false} {
		if (Version{Number: number}).Before(2, 32) != want {
			t.Errorf("%s before 2.32 is not %v", number, want)
		}
	}
}
