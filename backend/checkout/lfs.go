package checkout

import (
	"context"
	"strings"

	"pinbox/backend/credential"
	"pinbox/backend/source"
)

const lfsRoute = "/info/lfs"

// fetchLFS gives a repository's LFS files their content. named is the server in its .lfsconfig, and
// listed the one in its baseline's.
func (f *fetching) fetchLFS(ctx context.Context, r *repository, named, listed string) error {
	var left []pointer
	place := func(about source.Repo, grant credential.Grant, server ...string) error {
		found, err := f.run(ctx, about, grant, nil, append([]string{"fetch_lfs", r.folder, r.gitDir, f.bytesLeft()}, server...)...)
		left = found.pointers
		return err
	}
	offline := func() error { return place(r.remote, credential.Grant{}) }
	if r.clone.Path != "" {
		err := offline()
		if err == nil && len(left) > 0 {
			if err = f.sendLFS(ctx, r, left); err == nil {
				err = offline()
			}
		}
		if isFatal(ctx, err) || err == nil && len(left) == 0 {
			return err
		}
	}

	var failed *failure
	server, endpoint, err := lfsEndpoint(named, r.remote)
	download := func(grant credential.Grant) error { return place(server, grant, grant.URL, endpoint) }
	switch own := server.Key() == r.remote.Key(); {
	case err != nil:
		if failed = (&failure{err: err}); offline() == nil && len(left) == 0 {
			return nil
		}
	case own && r.grant.Lend != nil:
		if err := download(r.grant); err != nil {
			failed = &failure{err: err, host: server.Host, grant: r.grant}
		}
	default:
		allowed := r.trusted || own && r.mayHaveCredential() || !own && named == listed
		failed = f.tryGrants(ctx, server, allowed, download)
	}
	if failed == nil && len(left) == 0 {
		return nil
	}
	if failed == nil { // git-lfs succeeds when a server offers no download for an object.
		failed = &failure{err: source.Checkout.Fault(source.GitFailed, server), host: server.Host}
	}
	f.warn(f.missingLFS(r.folder, left, *failed))
	return failed.fatal(ctx)
}

// lfsEndpoint returns the LFS server's URL, and the repository or place whose credential it takes.
func lfsEndpoint(named string, own source.Repo) (server source.Repo, endpoint string, err error) {
	if named == "" && own.IsLocal() {
		return own, "", errNotInClone
	}
	if named == "" {
		if strings.Contains(own.Path, "/_git/") { // Azure DevOps.
			return own, own.URL() + lfsRoute, nil
		}
		return own, strings.TrimSuffix(own.URL(), ".git") + ".git" + lfsRoute, nil
	}
	address, isRepo := strings.CutSuffix(strings.TrimRight(named, "/"), lfsRoute)
	if server, err = source.ParseRemote(address, own); err != nil {
		return server, "", err
	}
	if isRepo || !strings.HasPrefix(address, "http") {
		return server, server.URL() + lfsRoute, nil
	}
	return server, server.URL(), nil
}

// IsOwnLFSServer reports whether the URL in a repository's .lfsconfig, if any, is its host's own server for it.
func IsOwnLFSServer(named string, repo source.Repo) bool {
	server, endpoint, err := lfsEndpoint(named, repo)
	return err == nil && server.Key() == repo.Key() && strings.HasSuffix(endpoint, lfsRoute)
}
