package resolve

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"strings"

	"pinbox/backend/fault"
	"pinbox/backend/hostcmd"
	"pinbox/backend/source"
)

// listLocal lists a local clone's refs. The listing's repository is the clone's root, from any folder in it.
func listLocal(ctx context.Context, stage source.Stage, repo source.Repo) (listing, error) {
	if _, err := hostcmd.Find("git"); err != nil {
		return listing{}, stage.Fault(source.GitMissing, repo)
	}
	root, complaint := localGit(ctx, repo, "rev-parse", "--show-toplevel")
	if root == "" {
		root, complaint = localGit(ctx, repo, "rev-parse", "--absolute-git-dir")
	}
	switch {
	case ctx.Err() != nil:
		return listing{}, ctx.Err()
	case strings.Contains(complaint, "dubious ownership"):
		return listing{}, stage.Explain(fault.Denied, "clone_not_yours", repo, "the clone belongs to another user",
			"If you trust it, add it to git's safe.directory setting.")
	case root == "":
		return listing{}, stage.Explain(fault.NotFound, "not_a_clone", repo, "there is no git repository at that path",
			"Give the folder of a clone, or owner/name for a repository on GitHub.")
	}
	refs := listing{repo: source.Repo{Path: filepath.Clean(root)}}
	refs.headTarget, _ = localGit(ctx, refs.repo, "symbolic-ref", "--quiet", head)
	lines, _ := localGit(ctx, refs.repo, "show-ref", "--head", "--dereference")
	for line := range strings.Lines(lines) {
		refs.addLine(line)
	}
	return refs, ctx.Err()
}

func localCommit(ctx context.Context, repo source.Repo, id string) string {
	commit, _ := localGit(ctx, repo, "rev-parse", "--quiet", "--verify", id+"^{commit}")
	return commit
}

// HasUncommitted reports whether a local clone has edits or untracked files, which no sandbox gets.
func HasUncommitted(ctx context.Context, repo source.Repo) bool {
	changes, _ := localGit(ctx, repo, "--no-optional-locks", "status", "--porcelain", "--untracked-files=normal")
	return changes != ""
}

// HasCommit reports whether clone is the root of a repository that holds commit.
func HasCommit(ctx context.Context, clone source.Repo, commit string) bool {
	_, absent := os.Stat(filepath.Join(clone.Path, ".git"))
	return absent == nil && localCommit(ctx, clone, commit) == commit
}

// LFSStore returns the folder in which a local clone keeps its LFS objects.
func LFSStore(ctx context.Context, clone source.Repo) string {
	storage, _ := localGit(ctx, clone, "config", "--type=path", "--default=lfs", "--get", "lfs.storage")
	if !filepath.IsAbs(storage) {
		gitDir, _ := localGit(ctx, clone, "rev-parse", "--path-format=absolute", "--git-common-dir")
		storage = filepath.Join(gitDir, storage)
	}
	return filepath.Join(storage, "objects")
}

// localGit returns no output if git fails.
func localGit(ctx context.Context, repo source.Repo, args ...string) (out, complaint string) {
	command, err := hostcmd.UserGit(ctx, append([]string{"-C", repo.Path}, args...)...)
	if err != nil {
		return "", ""
	}
	var stderr bytes.Buffer
	command.Stderr = &stderr
	stdout, err := command.Output()
	if err != nil {
		return "", stderr.String()
	}
	return strings.TrimRight(string(stdout), "\r\n"), ""
}
