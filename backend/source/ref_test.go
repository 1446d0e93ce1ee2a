package source

import (
	"os/exec"
	"strings"
	"testing"
)

// FuzzRef checks that git itself takes the names that CheckRef takes, and no others.
func FuzzRef(f *testing.F) {
	for _, seed := range []string{"main", "a/b.lock/c", "a..b", "@", "a@{1}", "-x", "a/.b", "a.", "é\x7f", "refs/pull/1/head"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, name string) {
		ours := CheckRef(name) == nil
		if !ours && (len(name) > MaxLength || strings.Contains(name, "\x00")) {
			return
		}
		if err := exec.Command("git", "check-ref-format", "refs/heads/"+name).Run(); (err == nil) != ours {
			t.Errorf("%q: CheckRef takes it: %v; git says: %v", name, ours, err)
		}
	})
}
