// Package sources tests whole checkouts: submodules, LFS, history and sources other than GitHub.
package sources

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"pinbox/app/api"
	"pinbox/backend/lab"
	"pinbox/backend/lab/githost"
)

func create(t *testing.T, w *lab.World, name string, args ...string) api.Sandbox {
	t.Helper()
	return decode(t, w.MustPinbox(append([]string{"create", "--json", "--name", name}, args...)...))
}

func decode(t *testing.T, printed string) (sandbox api.Sandbox) {
	t.Helper()
	if err := json.Unmarshal([]byte(printed), &sandbox); err != nil {
		t.Fatal(err, printed)
	}
	return sandbox
}

func wasCached(sandbox api.Sandbox) bool {
	for _, step := range sandbox.Steps {
		if step.Name == "checkout" {
			return step.Note == "cached"
		}
	}
	return false
}

func setSecret(t *testing.T, w *lab.World, name, value string) {
	t.Helper()
	command := w.Command("pinbox", "secret", "set", name)
	command.Stdin = strings.NewReader(value)
	if result := w.Run(command); result.Code != 0 {
		t.Fatal(result)
	}
}

// wantWarnings checks that there is one warning for each path, which says each of its texts.
func wantWarnings(t *testing.T, sandbox api.Sandbox, want map[string][]string) {
	t.Helper()
	if len(sandbox.Warnings) != len(want) {
		t.Errorf("want %d warnings, got %+v", len(want), sandbox.Warnings)
	}
	for _, warning := range sandbox.Warnings {
		texts, expected := want[warning.Path]
		said := warning.Message + " " + warning.Remedy + " " + warning.Command
		if !expected || slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(said, text) }) {
			t.Errorf("the warning about %q should say %q: %s", warning.Path, texts, said)
		}
	}
}

func wantOutput(t *testing.T, w *lab.World, sandbox, script, want string) {
	t.Helper()
	if got := strings.TrimSpace(w.Shell(sandbox, script)); got != strings.TrimSpace(want) {
		t.Errorf("%s: %s\ngot:\n%s\nwant:\n%s", sandbox, script, got, want)
	}
}

func wantTokens(t *testing.T, host *githost.Host, path string, want ...string) {
	t.Helper()
	var seen []string
	for _, request := range host.Requests() {
		if request.Token != "" && strings.HasPrefix(request.Path, path) && !slices.Contains(seen, request.Token) {
			seen = append(seen, request.Token)
		}
		if len(request.Header.Values("Authorization")) > 1 {
			t.Errorf("%s had two Authorization headers", request.Path)
		}
	}
	slices.Sort(seen)
	if !slices.Equal(seen, slices.Sorted(slices.Values(want))) {
		t.Errorf("%s%s saw the tokens %q, want %q", host.Name, path, seen, want)
	}
}

// library makes a repository with one file, named after it.
func library(host *githost.Host, name string, options ...githost.RepoOption) (*githost.Repo, string) {
	repo := host.Repo(name, options...)
	return repo, repo.Commit("main", githost.Files{"name": name + "\n"})
}
