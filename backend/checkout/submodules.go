package checkout

import (
	"cmp"
	"context"
	"path"
	"path/filepath"
	"slices"

	"golang.org/x/sync/errgroup"

	"pinbox/backend/box"
	"pinbox/backend/credential"
	"pinbox/backend/resolve"
	"pinbox/backend/source"
	"pinbox/backend/stdx"
)

// The limits on a repository's submodules.
const (
	maxSubmodules = 1000
	maxLevels     = 10
	maxRenames    = 3
)

// complete fetches the LFS files and submodules of a repository that has been checked out. Whatever
// fails becomes a warning, unless it dooms the whole checkout.
func (f *fetching) complete(ctx context.Context, r *repository, found report) error {
	entries := found.entries()
	wantsLFS := found.usesLFS && !f.want.SkipLFS
	var baseline report
	if !r.trusted && r.baseline != "" && (len(entries) > 0 || wantsLFS && found.lfsServer() != "") {
		var err error
		// Without it no URL gets a credential, and those that need one are reported.
		if baseline, err = f.run(ctx, r.remote, r.grant, nil, "describe_other", r.gitDir, r.remote.URL(), r.baseline); isFatal(ctx, err) {
			return err
		}
	}
	if found.unreadable {
		f.warn(unreadableGitmodules(r.folder))
	}
	if len(entries) > 0 && (r.level == maxLevels || f.submodules.Add(int64(len(entries))) > maxSubmodules) {
		f.warn(tooManySubmodules(r.folder))
		if entries = nil; found.kept {
			f.dropKept(r)
		}
	}
	group, ctx := errgroup.WithContext(ctx)
	if wantsLFS {
		group.Go(func() error { return f.fetchLFS(ctx, r, found.lfsServer(), baseline.lfsServer()) })
	}
	listed := baseline.entries()
	for _, e := range entries {
		group.Go(func() error { return f.addSubmodule(ctx, r, e, listed, found.kept) })
	}
	return group.Wait()
}

// dropKept removes the submodules that the parent snapshot has below a repository.
func (f *fetching) dropKept(r *repository) {
	for _, submodule := range slices.Backward(f.before.Submodules) {
		if submodule.Path != r.folder && (r.folder == "" || stdx.Within(submodule.Path, r.folder)) {
			f.order("drop", r.gitDir+"/modules", submodule.Path)
		}
	}
}

// addSubmodule fetches one submodule and all below it. listed are those of the parent's baseline.
func (f *fetching) addSubmodule(ctx context.Context, parent *repository, e entry, listed []entry, kept bool) error {
	child := &repository{
		folder: path.Join(parent.folder, e.path), gitDir: parent.gitDir + "/modules/" + e.folderName(),
		level: parent.level + 1, commit: e.commit, trusted: parent.trusted,
	}
	if e.unsafe {
		f.warn(unsafeSubmodule(child.folder))
		return nil
	}
	var refused error
	if child.remote, refused = source.ParseRemote(e.url, parent.remote); refused == nil {
		child.inheritTrust(parent.remote, listed)
	}
	if clone := (source.Repo{Path: filepath.Join(parent.clone.Path, e.path)}); parent.clone.Path != "" && resolve.HasCommit(ctx, clone, e.commit) {
		child.clone = clone
	}
	url := cmp.Or(child.remote.URL(), child.clone.Path)
	if kept && f.reuse(child, url) {
		f.order("set", parent.gitDir, e.config(url))
		return nil
	}

	var found report
	var failed *failure
	args := f.arguments(child, url, pinRef, 1, "")
	switch {
	case child.clone.Path != "":
		var err error
		if found, err = f.fromClone(ctx, child.clone, args); err != nil {
			failed = &failure{err: err}
		}
	case refused != nil:
		failed = &failure{err: refused}
	default:
		found, failed = f.fromHost(ctx, child)
		url = child.remote.URL()
	}
	if failed != nil {
		f.order("drop", child.gitDir, child.folder)
		f.warn(f.missingSubmodule(child.folder, *failed))
		return failed.fatal(ctx)
	}
	f.order("set", parent.gitDir, e.config(url))
	f.mu.Lock()
	f.contents.Submodules = append(f.contents.Submodules, box.Submodule{Path: child.folder, URL: url, Commit: child.commit})
	f.mu.Unlock()
	return f.complete(ctx, child, found)
}

// inheritTrust compares a submodule with those that its parent's baseline lists. At the same commit
// it is as good as the baseline's own. At another, which may be anybody's, the baseline's commit
// becomes its own baseline.
func (r *repository) inheritTrust(parent source.Repo, listed []entry) {
	for _, other := range listed {
		if remote, err := source.ParseRemote(other.url, parent); err == nil && remote.Key() == r.remote.Key() {
			r.trusted, r.baseline = r.trusted || other.commit == r.commit, other.commit
		}
	}
}

// mayHaveCredential reports whether a submodule's URL came from someone with write access.
func (r *repository) mayHaveCredential() bool { return r.trusted || r.baseline != "" }

// reuse takes over a submodule, and all below it, that the parent snapshot has whole at this commit.
func (f *fetching) reuse(r *repository, url string) bool {
	if !r.trusted || !slices.Contains(f.before.Submodules, box.Submodule{Path: r.folder, URL: url, Commit: r.commit}) ||
		slices.ContainsFunc(f.before.Missing, func(w box.Warning) bool { return stdx.Within(w.Path, r.folder) }) {
		return false
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, submodule := range f.before.Submodules {
		if stdx.Within(submodule.Path, r.folder) {
			f.contents.Submodules = append(f.contents.Submodules, submodule)
		}
	}
	return true
}

// fromHost fetches a submodule, and sets where it was found and with which grant.
func (f *fetching) fromHost(ctx context.Context, r *repository) (found report, failed *failure) {
	for renames := 0; ; renames++ {
		failed = f.tryGrants(ctx, r.remote, r.mayHaveCredential(), func(grant credential.Grant) (err error) {
			way := "direct"
			if grant.Lend == nil {
				way = "redirected"
			}
			r.grant = grant
			found, err = f.run(ctx, r.remote, grant, nil, slices.Concat([]string{"fetch_repository", way}, f.arguments(r, grant.URL, pinRef, 1, ""))...)
			return err
		})
		if failed == nil || !source.RepoMoved.In(failed.err) || renames == maxRenames {
			return found, failed
		}
		moved, ok := resolve.MovedTo(ctx, r.remote, failed.grant)
		if !ok {
			return found, failed
		}
		if moved.Host != r.remote.Host && !r.trusted {
			r.baseline = ""
		}
		r.remote = moved
	}
}

// failure is why a submodule or an LFS server could not be used.
type failure struct {
	err   error
	host  string
	grant credential.Grant
	// withheld says that there is a credential, which the URL was not allowed.
	withheld bool
}

// tryGrants runs attempt with each grant that the rules give remote, until one is not refused. It
// returns the first refusal, whose credential is the one to mend.
func (f *fetching) tryGrants(ctx context.Context, remote source.Repo, allowed bool, attempt func(credential.Grant) error) *failure {
	grants := f.rules.Other(remote)
	withheld := !allowed && len(grants) > 1
	if withheld {
		grants = grants[len(grants)-1:]
	}
	var first *failure
	for _, grant := range grants {
		err := attempt(grant)
		if err == nil {
			return nil
		}
		failed := &failure{err: err, host: remote.Host, grant: grant, withheld: withheld}
		if isFatal(ctx, err) || !isRefusal(err) && !isUnlent(err) {
			return failed
		}
		first = cmp.Or(first, failed)
	}
	return first
}

func (failed *failure) fatal(ctx context.Context) error {
	if isFatal(ctx, failed.err) {
		return failed.err
	}
	return nil
}

func isFatal(ctx context.Context, err error) bool {
	return err != nil && (ctx.Err() != nil || source.DiskFull.In(err))
}

func (f *fetching) order(kind, gitDir, text string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.orders = append(f.orders, kind, gitDir, text)
}

func (f *fetching) warn(warning box.Warning) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.contents.Missing = append(f.contents.Missing, warning)
}
