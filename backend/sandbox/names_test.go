package sandbox

import (
	"testing"

	"pgregory.net/rapid"

	"pinbox/backend/source"
)

func TestDefaultNames(t *testing.T) {
	for ref, want := range map[string]string{"refs/heads/Fix/a_b": "my-app-fix-a-b", "refs/pull/12/head": "my-app-pr-12", "": "my-app-0123456", "refs/tags/日本": "my-app"} {
		if got := defaultName(source.Pin{Repo: source.Repo{Host: "h", Path: "o/My.App"}, Ref: ref, Commit: "0123456789"}); got != want {
			t.Errorf("%s: got %s, want %s", ref, got, want)
		}
	}
}

func TestEveryDefaultNameIsValid(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pin := source.Pin{Repo: source.Repo{Host: "h", Path: rapid.String().Draw(t, "path")}, Ref: rapid.StringMatching(`[a-zA-Z._/é-]{0,90}`).Draw(t, "ref")}
		name := numbered(defaultName(pin), rapid.IntRange(1, 9999).Draw(t, "n"))
		if err := CheckName(name); err != nil || name == "" {
			t.Fatalf("%q: %v", name, err)
		}
	})
}
