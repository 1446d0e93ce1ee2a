package lifecycle

import (
	"strings"
	"testing"
)

func TestATerminalGetsHintsAndIsAskedBeforeWorkGoes(t *testing.T) {
	s := newScene(t)
	shows := func(code int, text, typed string, args ...string) {
		t.Helper()
		if result := s.OnTerminal(typed, args...); result.Code != code || !strings.Contains(result.Stdout, text) || strings.Contains(result.Stdout, "error:") {
			t.Fatalf("pinbox %v: want exit code %d and %q, got %v", args, code, text, result)
		}
	}
	// More CPUs than the engine has.
	s.MustPinbox("repo", "add", "acme/app", "--cpus", "4000")
	s.create("one")
	shows(127, "pinbox repo starter", "", "exec", "one", "no-such-program")

	s.refused(2, saying("An argument is missing", "start NAME..."), "start")
	s.refused(2, saying("An argument is missing"), "cp", "one:notes")
	s.refused(2, saying("too many arguments"), "shell", "one", "two")
	s.MustPinbox("stop", "one")
	s.refused(3, saying("no sandbox named"), "start", "two", "one")
	s.equal("after a start of two", s.statuses(), map[string]string{"one": "running"})

	s.Shell("one", "echo mine >notes")
	s.MustPinbox("rm", "--force", "one")
	shows(130, "unsaved work of one?", "n\n", "cache", "prune", "--all")
	s.equal("after a no", s.statuses(), map[string]string{"one": "deleted"})
	shows(0, "Removed for good", "y\n", "cache", "prune", "--all")
	s.equal("after a yes", s.statuses(), map[string]string{})
}
