package work

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"pinbox/backend/box"
	"pinbox/backend/fault"
	"pinbox/backend/github"
	"pinbox/backend/source"
)

func TestAPushNeverPicksTheDefaultBranchOrTheBase(t *testing.T) {
	names := rapid.SampledFrom([]string{"", "main", "Main", "develop", "fix", "HEAD", "-x", "a..b", "refs/heads/main", "refs/tags/v1", "x:main", "+main x"})
	branches := []github.Branch{{Name: "main", Commit: "a", Default: true}, {Name: "develop", Commit: "b"}}
	rapid.Check(t, func(t *rapid.T) {
		work := outgoing{PushPlan: PushPlan{localBranch: names.Draw(t, "local")}, pushedBefore: names.Draw(t, "before")}
		sandbox := box.Sandbox{ID: "id", Name: names.Draw(t, "name"), Pin: source.Pin{Ref: heads + names.Draw(t, "pin")}, Plan: box.Plan{Base: "develop"}}
		if plan := work.aim(sandbox, "", branches); plan.IsDefault || !slices.Contains([]string{"fix", "main-2", "develop-2", "pinbox/id"}, plan.Branch) {
			t.Fatalf("picked %q", plan.Branch)
		}
	})
}

func TestARejectionIsExplainedInOurOwnWords(t *testing.T) {
	for said, want := range map[string]string{
		"remote: error: GH006: Protected branch update failed\n! [remote rejected] (protected branch hook declined)":          "push_protected",
		"remote: error: GH013: Repository rule violations found\nremote: - Push cannot contain secrets":                       "push_secret",
		"remote: error: GH001: Large files detected.\n! [remote rejected] (pre-receive hook declined)":                        "push_too_large",
		"! [remote rejected] (refusing to allow an OAuth App to create or update workflow `ci.yml` without `workflow` scope)": "push_workflow_scope",
		"remote: Permission to o/r.git denied to mona.":                                                                       "push_denied",
		"fatal: the remote end hung up": "unexpected",
	} {
		got := fault.From(explainRejection(box.Sandbox{}, PushPlan{}, []byte(said+" TOKEN"), errors.New("other")))
		if got.Code != want || strings.Contains(got.Error(), "TOKEN") {
			t.Errorf("%s: got %+v", said, got)
		}
	}
}
