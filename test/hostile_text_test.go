//go:build soak

package test

import (
	"io"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/creack/pty"

	"pinbox/backend/lab"
	"pinbox/backend/lab/engine"
	"pinbox/backend/lab/githost"
)

// steering is what a ref's name can hold: a one-byte escape and a direction override.
const steering = "\u009b2J\u202e"

// hostile follows a word, by which the test finds it on the screen, with escapes of every kind.
func hostile(word string) string { return word + steering + "\x1b]0;title\a\x1b[2J\b" }

// ownEscapes are the CLI's own: its diff's colours, and clearing a line of progress.
var ownEscapes = regexp.MustCompile("\x1b\\[(1|3[126])?m|\r\x1b\\[K|\r\n")

func TestARepositorysTextCannotSteerTheTerminal(t *testing.T) {
	t.Parallel()
	w := lab.New(t)
	repo, branch := w.Host.Repo("acme/app", githost.Description(hostile("description"))), "branch"+steering
	asJSON := strings.NewReplacer(`\x1b`, `\u001b`, `\a`, `\u0007`)
	field := func(word string) string { return asJSON.Replace(strconv.Quote(hostile(word))) }
	base := repo.Commit("main", githost.Files{"README": "hello"})
	repo.Commit(branch, githost.Message(hostile("theirs")), githost.Submodule("submodule"+steering, "../absent", base), githost.Files{
		".devcontainer/" + hostile("config") + "/devcontainer.json": `{"build": {"dockerfile": "../../Dockerfile"}, "capAdd": [` + field("capability") +
			`], "runArgs": [` + field("flag") + `], "postCreateCommand": ["sh", "-c", "echo \"$0\"; exit 1", ` + field("setup") + `]}`,
		"Dockerfile": "FROM " + engine.ParentImage + "\nRUN echo '" + hostile("build") + "'\n",
	})
	repo.OpenPull(githost.Pull{Head: branch, Base: "main", Title: hostile("title")})
	w.WriteFile(filepath.Join(w.Home, "hooks", "hook"), "echo '"+hostile("hook")+"'")
	w.MustPinbox("repo", "add", "acme/app", "--hook-file", "hook")

	shows := func(command string, words ...string) {
		t.Helper()
		screen := ownEscapes.ReplaceAllString(onScreen(t, w.Command("pinbox", strings.Fields(command)...)), "")
		if at := strings.IndexFunc(screen, func(r rune) bool { return r != '\t' && unicode.In(r, unicode.Cc, unicode.Bidi_Control) }); at >= 0 {
			t.Errorf("pinbox %q printed %q", command, screen[max(at-60, 0):min(at+20, len(screen))])
		}
		if !utf8.ValidString(screen) {
			t.Errorf("pinbox %q printed bytes that are not UTF-8: %q", command, screen)
		}
		for _, word := range words {
			if !regexp.MustCompile(word + `(\x{FFFD}|\\+u009b|\^\[|2J)`).MatchString(screen) {
				t.Errorf("pinbox %q does not show the %s: %.1000q", command, word, screen)
			}
		}
	}
	both := func(command string, words ...string) {
		t.Helper()
		shows(command, words...)
		shows(command+" --json", words...)
	}
	both("browse", "description")
	both("branches app", "branch")
	shows("create app --name app --ref "+branch, "branch", "submodule", "config", "capability", "flag", "build", "hook", "setup")
	shows("logs app", "build", "hook", "setup")
	both("ls", "branch")
	both("inspect app", "branch", "submodule", "config", "capability")

	w.MustPinbox("exec", "app", "--", "sh", "-ec", `echo "$2" >"$1"; git add -A; git commit -qm "$3"; mkfifo "/tmp/$1"; printf 'x\233\n' >"$4"`,
		"-", hostile("file"), hostile("content"), hostile("subject"), hostile("untracked"))
	both("diff app", "file", "content", "subject", "untracked")
	shows("diff app --stat", "file", "untracked")
	both("push app --dry-run", "branch", "subject", "untracked")
	shows("rm app", "untracked")
	shows("cp app:/tmp copy", "file")
	repo.Commit(branch, githost.Message(hostile("theirs")))
	shows("drift app --json", "branch")
	shows("pull app", "branch")
}

// onScreen runs a command on a terminal, answers no to its question, and returns what it printed.
func onScreen(t *testing.T, command *exec.Cmd) string {
	terminal, err := pty.StartWithSize(command, &pty.Winsize{Rows: 50, Cols: 250})
	if err != nil {
		t.Fatal(err)
	}
	defer terminal.Close()
	_, _ = io.WriteString(terminal, "n\n")
	screen, _ := io.ReadAll(terminal)
	_ = command.Wait() // Some of these are refusals.
	return string(screen)
}
