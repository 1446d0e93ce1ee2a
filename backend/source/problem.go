package source

import (
	"cmp"
	"fmt"
	"strings"

	"pinbox/backend/fault"
)

// Stage is what Pinbox was doing with a repository's host. It opens the message of each fault.
type Stage string

// The stages.
const (
	Discovery   Stage = "Cannot browse"
	Resolution  Stage = "Cannot look up the commit in"
	Checkout    Stage = "Cannot fetch"
	Push        Stage = "Cannot push to"
	PullRequest Stage = "Cannot open a pull request in"
	SetUp       Stage = "Cannot use"
)

// Problem is why a host could not be used. It is the fault's code.
type Problem string

// The problems.
const (
	GHMissing          Problem = "gh_missing"
	GHSignedOut        Problem = "gh_signed_out"
	GHOutdated         Problem = "gh_outdated"
	GHStuck            Problem = "gh_stuck"
	GitMissing         Problem = "git_missing"
	GitOutdated        Problem = "git_outdated"
	TokenRejected      Problem = "token_rejected"
	CredentialNeeded   Problem = "credential_needed"
	CredentialRejected Problem = "credential_rejected"
	SSONeeded          Problem = "sso_needed"
	AccessDenied       Problem = "access_denied"
	RateLimited        Problem = "rate_limited"
	RepoNotFound       Problem = "repo_not_found"
	RepoMoved          Problem = "repo_moved"
	RepoEmpty          Problem = "repo_empty"
	CommitNotFound     Problem = "commit_not_found"
	HostUnreachable    Problem = "host_unreachable"
	HostFailed         Problem = "host_failed"
	ReplyTooLarge      Problem = "reply_too_large"
	TooManyRefs        Problem = "too_many_refs"
	ConnectionLost     Problem = "connection_lost"
	CAUntrusted        Problem = "ca_untrusted"
	ProxyFailed        Problem = "proxy_failed"
	DiskFull           Problem = "disk_full"
	GitFailed          Problem = "git_failed"
)

type wording struct {
	kind                   fault.Kind
	cause, remedy, command string
}

const (
	signIn        = "gh auth login --hostname {host}"
	addCredential = "pinbox repo add {url} --submodule-credential {host}=SECRET"
)

func (p Problem) wording() wording {
	return map[Problem]wording{
		GHMissing:   {fault.Unavailable, "the GitHub CLI, gh, is not installed", "Install it from https://cli.github.com, then sign in.", signIn},
		GHSignedOut: {fault.Denied, "gh is not signed in to {host}", "Sign in, then try again.", signIn},
		GHOutdated:  {fault.Unavailable, "gh is older than 2.17", "Update it from https://cli.github.com.", ""},
		GHStuck:     {fault.Unavailable, "gh did not hand over its token", "Unlock your keyring if it is asking, then try again.", "gh auth status"},
		GitMissing:  {fault.Unavailable, "git is not installed", "Install it from https://git-scm.com/downloads.", ""},
		GitOutdated: {fault.Unavailable, "git is older than 2.32", "Update it from https://git-scm.com/downloads.", ""},
		TokenRejected: {fault.Denied, "{host} rejected gh's token, which may have expired or been revoked",
			"Sign in again. If GH_TOKEN or GH_ENTERPRISE_TOKEN is set, replace or unset it.", signIn},
		CredentialNeeded: {fault.Denied, "{host} asks for a credential",
			"Check the URL. Save a token with `pinbox secret set SECRET` and give it to the repository, or, for GitHub Enterprise, run `" + signIn + "`.", addCredential},
		CredentialRejected: {fault.Denied, "{host} rejected the repository's credential",
			"Check its user name, and save a current token under its secret's name.", "pinbox secret ls"},
		SSONeeded: {fault.Denied, "the organisation requires single sign-on",
			"Authorise your token for it at https://{host}/orgs/{owner}/sso, then try again.", "gh auth refresh --hostname {host}"},
		AccessDenied: {fault.Denied, "{host} refused access", "Check that your account and its token may use the repository.", ""},
		RateLimited:  {fault.Unavailable, "the rate limit of {host} is used up", "Wait a few minutes, then try again.", ""},
		RepoNotFound: {fault.NotFound, "the repository does not exist, or your account cannot see it", "Check the name, and which account is signed in.", ""},
		RepoMoved:    {fault.NotFound, "{host} redirects to another address, where Pinbox sends no credential", "Use the repository's new URL.", ""},
		RepoEmpty:    {fault.NotFound, "the repository has no commits yet", "Push a commit to it, then try again.", ""},
		CommitNotFound: {fault.NotFound, "{host} does not have that commit",
			"Check the id. If the branch was force-pushed, create a sandbox from the branch again.", ""},
		HostUnreachable: {fault.Unavailable, "{host} cannot be reached", "Check the host's name, your network, and HTTPS_PROXY if you need a proxy.", ""},
		HostFailed:      {fault.Unavailable, "{host} answered with an error of its own", "Try again in a moment.", ""},
		ReplyTooLarge:   {fault.Unavailable, "{host} answered with more than Pinbox reads", "Check that the host is GitHub's, and any proxy before it.", ""},
		TooManyRefs:     {fault.Unavailable, "{host} lists too many refs, over 64 MB of them", "Give the full name of a branch or a tag.", ""},
		ConnectionLost:  {fault.Unavailable, "the connection to {host} broke or stalled", "Check your network, then try again.", ""},
		CAUntrusted: {fault.Unavailable, "the certificate of {host} is not trusted",
			"If your company has its own CA, add it to the system's store, or name its PEM file in SSL_CERT_FILE.", ""},
		ProxyFailed: {fault.Unavailable, "the proxy cannot be reached or refused the connection", "Check the address and the password in HTTPS_PROXY.", ""},
		DiskFull:    {fault.Unavailable, "the disk is full", "Free some space, then try again.", "pinbox cache prune"},
		GitFailed:   {fault.Failed, "git failed", "Check the set-up, then try again.", "pinbox doctor"},
	}[p]
}

// Fault is the fixed message and remedy for a problem at this stage. repo may have only a host.
func (s Stage) Fault(problem Problem, repo Repo) *fault.Error {
	words := problem.wording()
	fill := strings.NewReplacer("{host}", cmp.Or(repo.Host, "the clone"), "{owner}", cmp.Or(repo.Owner(), "NAME"), "{url}", repo.URL()).Replace
	return s.Explain(words.kind, string(problem), repo, fill(words.cause), fill(words.remedy)).WithCommand(fill(words.command))
}

// Explain is Fault for a cause that has no fixed words.
func (s Stage) Explain(kind fault.Kind, code string, repo Repo, cause, remedy string) *fault.Error {
	subject := repo.String()
	if repo.Path == "" {
		subject = repo.Host
	}
	return fault.New(kind, code, fmt.Sprintf("%s %s: %s.", s, subject, cause), remedy)
}

// In reports whether err is this problem, at any stage.
func (p Problem) In(err error) bool { return fault.Code(err) == string(p) }
