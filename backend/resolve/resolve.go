// Package resolve turns a source into a commit with the host's git, and names git's failures.
package resolve

import (
	"context"
	"strings"

	"pinbox/backend/credential"
	"pinbox/backend/fault"
	"pinbox/backend/github"
	"pinbox/backend/source"
)

// Resolver asks a repository what its refs point to.
type Resolver struct {
	Credentials credential.Source
}

// Resolve returns the commit that spec means now. The pin has the repository's new name if it was renamed.
func (r Resolver) Resolve(ctx context.Context, spec source.Spec) (source.Pin, error) {
	wanted := readings(spec)
	refs, err := r.list(ctx, source.Resolution, spec.Repo, queryFor(spec, wanted))
	if err != nil {
		return source.Pin{}, err
	}
	pin, err := refs.choose(spec, wanted)
	if pin.Commit != "" || err != nil {
		return pin, err
	}
	if commit, err := r.commit(ctx, refs, firstPart(spec)); commit != "" || err != nil {
		return source.Pin{Repo: refs.repo, Commit: commit}, err
	}
	return source.Pin{}, r.explainMissing(ctx, spec, refs.repo)
}

// Branches lists every branch in one request, by name. It works on any host and on a local clone.
func (r Resolver) Branches(ctx context.Context, repo source.Repo) ([]github.Branch, error) {
	refs, err := r.list(ctx, source.Discovery, repo, []string{head, heads})
	branches := make([]github.Branch, 0, len(refs.all))
	for _, ref := range refs.all {
		if name, ok := strings.CutPrefix(ref.name, heads); ok {
			branches = append(branches, github.Branch{Name: name, Commit: ref.commit, Default: ref.name == refs.headTarget})
		}
	}
	return branches, err
}

func (r Resolver) list(ctx context.Context, stage source.Stage, repo source.Repo, prefixes []string) (listing, error) {
	if repo.IsLocal() {
		return listLocal(ctx, stage, repo)
	}
	return r.listRemote(ctx, stage, repo, prefixes)
}

// commit reads text as a commit id, whole or shortened. It returns "" if there is no such commit.
func (r Resolver) commit(ctx context.Context, refs listing, text string) (string, error) {
	id := strings.ToLower(text)
	switch {
	case !source.IsCommit(id) && !source.IsShortCommit(id):
		return "", nil
	case refs.repo.IsLocal():
		return localCommit(ctx, refs.repo, id), nil
	case source.IsCommit(id):
		return refs.peel(id), nil
	case !github.Serves(refs.repo.Host):
		return refs.tipStarting(id), nil
	}
	// git cannot ask a host to expand an id.
	commit, err := github.ExpandCommit(ctx, refs.repo, id)
	if source.CommitNotFound.In(err) || source.RepoNotFound.In(err) || err == nil && (!source.IsCommit(commit) || !strings.HasPrefix(commit, id)) {
		return refs.tipStarting(id), nil
	}
	return commit, err
}

// explainMissing takes a second look, off the usual path, to say why there is no such ref.
func (r Resolver) explainMissing(ctx context.Context, spec source.Spec, repo source.Repo) error {
	explain := func(code, cause, remedy string) *fault.Error {
		return source.Resolution.Explain(fault.NotFound, code, repo, cause, remedy)
	}
	pullHead := strings.TrimSuffix(spec.Ref, "/merge") + "/head"
	refs, err := r.list(ctx, source.Resolution, repo, []string{heads, tags, pullHead})
	listBranches := "pinbox branches " + repo.URL()
	switch {
	case err != nil:
		return err
	case len(refs.all) == 0:
		return source.Resolution.Fault(source.RepoEmpty, repo)
	case spec.Ref == "" || spec.Ref == head:
		return explain("ref_not_found", "its default branch does not exist", "Name a branch.").WithCommand(listBranches)
	case strings.HasSuffix(spec.Ref, "/merge") && refs.find(pullHead) != "":
		return explain("merge_ref_gone", spec.Ref+" is gone, as happens when a pull request has conflicts or is closed",
			"Use "+pullHead+", which has the pull request's own commits.")
	case source.PullNumber(spec.Ref) != 0:
		return explain("ref_not_found", "there is no pull request "+strings.Split(spec.Ref, "/")[2], "Check the number: an issue's is not a pull request's.")
	case source.IsCommit(spec.Ref) || source.IsShortCommit(spec.Ref):
		return explain("ref_not_found", "no branch, tag or commit is known as "+spec.Ref, "Check it, or give the commit's full id.")
	}
	for _, ref := range refs.all {
		if name := (source.Pin{Ref: ref.name}).ShortRef(); strings.EqualFold(name, spec.Ref) {
			return explain("ref_not_found", "there is no branch or tag "+spec.Ref, "Upper and lower case differ: there is "+name+".")
		}
	}
	return explain("ref_not_found", "there is no branch or tag "+spec.Ref, "Check the name.").WithCommand(listBranches)
}
