package resolve

import (
	"bytes"

	"pinbox/backend/fault"
	"pinbox/backend/github"
	"pinbox/backend/source"
)

// signs are what git, git-lfs and the hosts say, in lower case. The first that matches wins.
var signs = []struct {
	problem source.Problem
	texts   []string
}{
	{source.ProxyFailed, []string{"from proxy after connect", "connect tunnel failed", "could not resolve proxy", "proxy connect aborted", "proxyconnect", "proxy authentication required", "unsupported proxy"}},
	{source.CAUntrusted, []string{"certificate verification failed", "server verification failed", "ssl certificate problem", "openssl verify result", "error adding trust anchors", "x509:", "certificate subject name", "untrusted_root", "untrusted authority", "ssl ca cert", "error setting certificate"}},
	{source.SSONeeded, []string{"saml sso", "saml enforcement"}},
	{source.RateLimited, []string{"returned error: 429", "http 429", "rate limit", "too many requests"}},
	{source.RepoMoved, []string{"returned error: 30", "http 30"}},
	{source.TokenRejected, []string{"authentication failed", "returned error: 401", "http 401", "invalid username or", "bad credentials", "told us to quit"}},
	{source.CredentialNeeded, []string{"could not read username", "could not read password", "unable to get password", "git credentials for"}},
	{source.AccessDenied, []string{"returned error: 403", "http 403", "authorization error", "returned error: 451"}},
	{source.RepoNotFound, []string{"repository not found", "repository or object not found", "' not found", "returned error: 404", "not valid: is this a git repository", "does not appear to be a git repository"}},
	{source.CommitNotFound, []string{"not our ref", "unadvertised object", "couldn't find remote ref", "no such remote ref"}},
	{source.HostFailed, []string{"returned error: 5", "http 5"}},
	{source.HostUnreachable, []string{"could not resolve host", "failed to connect", "couldn't connect", "connection refused", "network is unreachable", "no route to host", "no such host"}},
	{source.ConnectionLost, []string{"early eof", "unexpected eof", ": eof", "unexpected disconnect", "rpc failed", "operation too slow", "timed out", "connection reset", "hung up unexpectedly", "empty reply", "transfer closed", "was not closed cleanly", "gnutls", "ssl_", "bytes of body are still expected", "expected flush", "unexpected eof", "i/o timeout", "stream error", "unable to parse http response"}},
}

// Classify names the failure in git's stderr, and keeps none of the text: it may hold a token.
func Classify(stage source.Stage, repo source.Repo, stderr []byte) *fault.Error {
	problem := diagnose(stderr)
	// git says the same whichever credential it had, but the remedies differ.
	switch usesGH := github.Serves(repo.Host); {
	case problem == source.CredentialNeeded && usesGH:
		problem = source.GHSignedOut
	case problem == source.TokenRejected && !usesGH:
		problem = source.CredentialRejected
	}
	return stage.Fault(problem, repo)
}

func diagnose(stderr []byte) source.Problem {
	said := bytes.ToLower(stderr)
	defer clear(said)
	if fault.IsDiskFull(string(said)) {
		return source.DiskFull
	}
	for _, sign := range signs {
		for _, text := range sign.texts {
			if bytes.Contains(said, []byte(text)) {
				return sign.problem
			}
		}
	}
	return source.GitFailed
}
