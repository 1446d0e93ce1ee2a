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

	s.Shell("one", "echo mine >notes")
	s.MustPinbox("rm", "--force", "one")
	shows(130, "unsaved work of one?", "n\n", "cache", "prune", "--all")
	s.equal("after a no", s.statuses(), map[string]string{"one": "deleted"})
	shows(0, "Removed for good", "y\n", "cache", "prune", "--all")
	s.equal("after a yes", s.statuses(), map[string]string{})
}
