package courier

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestTheAskpassAnswersOnlyForItsURLs(t *testing.T) {
	auth := filepath.Join(t.TempDir(), "auth")
	const odd = `-n $(x) "a' b\n%s `
	fields := []string{"https://host/a/app.git", "x-access-token", "first", "https://host/b/lib.git", "me@example.com", odd, "https://host/my%20team/c++.git", "me", "third", ""}
	if err := os.WriteFile(auth, []byte(strings.Join(fields, "\x00")), 0o600); err != nil {
		t.Fatal(err)
	}
	for prompt, want := range map[string]string{
		"Username for 'https://host/a/app.git': ":                    "x-access-token\n",
		"Password for 'https://x-access-token@host/a/app.git': ":     "first\n",
		`Password for "https://x@host/a/app.git/info/lfs"`:           "first\n",
		"Password for 'https://me@example.com@host/b/lib.git': ":     odd + "\n",
		"Password for 'https://me@host/my%20team/c%2B%2B.git': ":     "third\n",
		"Password for 'https://me@host/my team/c++.git': ":           "third\n",
		"Password for 'https://x@host/a/app.git/%2E%2E/other.git': ": "",
		"Password for 'https://x@host/a/app.git/%00/../../b': ":      "",
		`Password for 'https://x@host/a/app.git/\c/../../b': `:       "",
		"Password for 'https://x@host%2Fa/app.git': ":                "",
		"Password for 'https://x@host': ":                            "",
		"Password for 'https://x@host/a/app.git2': ":                 "",
		"Password for 'https://x@host/a/app.git/../other.git': ":     "",
		"Password for 'https://x@host:8443/a/app.git': ":             "",
		"Password for 'http://x@host/a/app.git': ":                   "",
		"Password for 'https://host@other/a/app.git': ":              "",
		"Password for 'https://other/x@host/a/app.git': ":            "",
		"Password for 'https://other/ 'https://host/a/app.git': ":    "",
	} {
		askpass := exec.Command("bash", "../image/base/askpass", prompt)
		askpass.Env = []string{"PINBOX_AUTH=" + auth}
		if got, err := askpass.Output(); string(got) != want || (err == nil) != (want != "") {
			t.Errorf("%s: got %q, %v; want %q", prompt, got, err, want)
		}
	}
}

func TestTailKeepsTheEndInOneArray(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		array := make([]byte, maxStderr)
		end, all := tail{kept: array[:0]}, ""
		for i, size := range rapid.SliceOfN(rapid.IntRange(1, 2*maxStderr), 1, 5).Draw(t, "writes") {
			piece := strings.Repeat(string(rune('a'+i)), size)
			_, _ = end.Write([]byte(piece))
			all += piece
		}
		if string(end.kept) != all[max(0, len(all)-maxStderr):] || &end.kept[0] != &array[0] {
			t.Fatal("the tail is wrong or has moved")
		}
	})
}
