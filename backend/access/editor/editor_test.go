package editor

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pinbox/backend/fault"
	"pinbox/backend/home"
)

func TestEnforceKeepsTheUsersSettings(t *testing.T) {
	path := filepath.Join(t.TempDir(), "settings.json")
	for before, want := range map[string]string{
		"\uFEFF{\n  // mine\n  \"font\": 1,\n}": "{\n  // mine\n  \"font\": 1,\n  \"auth\": false\n}",
		`{"auth": false, "auth": true}`:         `{"auth": false, "auth": false}`,
		"":                                      "{\n  \"auth\": false\n}\n",
		`{"broken`:                              `{"broken`,
	} {
		if err := os.WriteFile(path, []byte(before), 0o600); err != nil {
			t.Fatal(err)
		}
		err := enforce(path, map[string]any{"auth": false})
		if got, _ := os.ReadFile(path); string(got) != want || (fault.Code(err) == "editor_settings") != (before == want) {
			t.Errorf("%q became %q, %v", before, got, err)
		}
	}
}

func TestEachSystemsTerminal(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "pinbox"), nil, 0o755); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", dir)
	opener := Opener{Folders: home.Folders{Config: "elsewhere", Data: dir}}
	for _, c := range []struct{ goos, program, want string }{
		{"linux", "/bin/gnome-terminal", "/bin/gnome-terminal -- DIR/pinbox shell --home= app"},
		{"linux", "xterm", "xterm -e DIR/pinbox shell --home= app"},
		{"windows", "wt.exe", "wt.exe DIR/pinbox shell --home= app"},
		{"darwin", "open", "open -a Terminal DIR/editors/terminal/app.command"},
	} {
		args, err := opener.terminal(c.goos)(t.Context(), c.program, "app")
		if got := strings.ReplaceAll(strings.Join(args, " "), dir, "DIR"); err != nil || got != c.want {
			t.Errorf("got %s, %v", got, err)
		}
	}
	script, _ := os.ReadFile(filepath.Join(dir, "editors/terminal/app.command"))
	if want := "#!/bin/sh\nexec '" + dir + "/pinbox' 'shell' '--home=' 'app'\n"; string(script) != want {
		t.Errorf("got %q", script)
	}
}
