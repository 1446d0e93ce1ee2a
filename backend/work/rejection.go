package work

import (
	"bytes"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"pinbox/backend/box"
	"pinbox/backend/fault"
	"pinbox/backend/source"
)

// rejections are the reasons for which hosts refuse a push. The first with a sign in git's output wins.
var rejections = []struct {
	signs                        []string
	code, cause, remedy, command string
}{
	{
		[]string{"(non-fast-forward)"}, "push_behind", "{branch} has commits that the sandbox lacks",
		"Pull them and merge or rebase in the sandbox, push to another branch, or replace them with a forced push.", "pinbox pull {name} {branch}",
	},
	{[]string{"(stale info)"}, "push_stale", "{branch} moved while the push was being prepared", "Push again.", ""},
	{
		[]string{"cannot contain secrets", "GH009"}, "push_secret", "the host found a secret in the commits",
		"Remove it from every commit that has it, and push again.", "",
	},
	{
		[]string{"GH001", "exceeds GitHub's file size limit", "exceeds maximum allowed size"}, "push_too_large", "a file or the push is larger than the host allows",
		"Track large files with Git LFS, and rewrite the commits that added them.", "",
	},
	{
		[]string{"GH008", "LFS objects are missing"}, "push_lfs_missing", "the commits refer to LFS content that neither the sandbox nor the host has",
		"Add those files again, and push.", "",
	},
	{
		[]string{"GH007", "email privacy"}, "push_private_email", "the commits would publish an email address that your account keeps private",
		"Commit again with your noreply address.", "",
	},
	{
		[]string{"without `workflow` scope", "without `workflows` permission"}, "push_workflow_scope", "the commits change a GitHub Actions workflow, which gh's token may not do",
		"Give the token that scope, and push again.", "gh auth refresh --hostname {host} --scopes workflow",
	},
	{
		[]string{"verified signatures", "must be signed"}, "push_unsigned", "{branch} takes only signed commits, and a sandbox has no signing key",
		"Export the work, then sign and push it from your own clone.", "pinbox export {name}",
	},
	{
		[]string{"GH006", "GH013", "protected branch", "rule violations"}, "push_protected", "{branch} is protected by the repository's rules",
		"Push to another branch and open a pull request.", "pinbox push {name} --branch BRANCH --pr",
	},
	{[]string{"was archived", "is archived"}, "push_archived", "the repository is archived", "Export the work.", "pinbox export {name}"},
	{
		[]string{"Write access to repository not granted", "remote: Permission to", "not allowed to push"}, "push_denied", "your account may read it but not write to it",
		"Ask for write access, or export the work and push it to a fork.", "pinbox export {name}",
	},
	{
		[]string{"directory file conflict", "exists; cannot create"}, "push_name_clash", "the name {branch} clashes with another branch's, as a/b does with a",
		"Push to a branch with another name.", "",
	},
	{
		[]string{"denying non-fast-forward", "force-push"}, "push_force_denied", "the host does not let {branch} be replaced",
		"Push to another branch.", "",
	},
	{
		[]string{"[remote rejected]"}, "push_declined", "a check on the host declined the commits",
		"Export the work and push it from your own clone, which shows the host's own words.", "pinbox export {name}",
	},
}

// explainRejection names the reason in what git said, or else returns err. It keeps none of the text,
// which came from a process that held a token.
func explainRejection(sandbox box.Sandbox, plan PushPlan, said []byte, err error) error {
	fill := strings.NewReplacer("{branch}", plan.Branch, "{name}", sandbox.Name, "{host}", plan.Repo.Host)
	fillCommand := strings.NewReplacer("{branch}", shellescape.Quote(plan.Branch), "{name}", sandbox.Name, "{host}", plan.Repo.Host)
	for _, known := range rejections {
		for _, sign := range known.signs {
			if bytes.Contains(said, []byte(sign)) {
				return source.Push.Explain(fault.Conflict, known.code, plan.Repo, fill.Replace(known.cause), known.remedy).
					WithCommand(fillCommand.Replace(known.command))
			}
		}
	}
	return err
}
