package resolve

import (
	"context"
	"encoding/base64"
	"net/http"
	"path/filepath"
	"slices"
	"strings"

	"pinbox/backend/credential"
	"pinbox/backend/fault"
	"pinbox/backend/github"
	"pinbox/backend/hostcmd"
	"pinbox/backend/hostnet"
	"pinbox/backend/secret"
	"pinbox/backend/source"
)

const maxRenames = 3

// listRemote lists refs, following a rename on the same host. git follows no redirect, because it
// would take the credential along.
func (r Resolver) listRemote(ctx context.Context, stage source.Stage, repo source.Repo, prefixes []string) (listing, error) {
	grant, err := r.Credentials.For(stage, repo)
	if err != nil {
		return listing{}, err
	}
	usesGH := grant.Lend != nil && grant.Secret == ""
	refs, err := ask(ctx, stage, repo, grant, prefixes)
	if source.RepoNotFound.In(err) && !usesGH && !repo.NoSuffix {
		other := repo
		other.NoSuffix = true
		if found, failure := ask(ctx, stage, other, grant, prefixes); failure == nil {
			return found, nil
		}
	}
	for range maxRenames {
		if !source.RepoMoved.In(err) {
			break
		}
		moved, ok := MovedTo(ctx, repo, grant)
		if !ok {
			break
		}
		if moved.Host != repo.Host {
			return listing{}, fault.From(err).WithDetails(moved.URL())
		}
		repo = moved
		refs, err = ask(ctx, stage, repo, grant, prefixes)
	}
	return refs, err
}

// ask runs one git with the credential in grant.
func ask(ctx context.Context, stage source.Stage, repo source.Repo, grant credential.Grant, prefixes []string) (refs listing, err error) {
	scope, git := "https://"+repo.Host, query{stage: stage, repo: repo, prefixes: prefixes}
	switch {
	case grant.Lend == nil:
		return git.run(ctx)
	case grant.Secret == "":
		if err := github.Check(stage, repo); err != nil {
			return listing{}, err
		}
		gh, _ := hostcmd.FindGH()
		// Only "get" reaches gh: each call of it takes longer than all the rest.
		helper := `credential.` + scope + `.helper=!f() { test "$1" = get && exec "$PINBOX_GH" auth git-credential get; }; f`
		git.config, git.env = []string{helper, "http.proactiveAuth=basic"}, []string{"PINBOX_GH=" + filepath.ToSlash(gh)}
		return git.run(ctx)
	}
	// A header takes a token with any characters, which git's credential protocol does not.
	err = grant.Lend(ctx, func(token secret.Token) error {
		git.env = []string{
			"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=http." + scope + ".extraHeader", "GIT_CONFIG_VALUE_0=Authorization: " + basic(grant.User, token),
		}
		refs, err = git.run(ctx)
		return err
	})
	if source.CredentialNeeded.In(err) {
		err = stage.Fault(source.CredentialRejected, repo)
	}
	return refs, err
}

func basic(user string, token secret.Token) string {
	pair := slices.Concat([]byte(user+":"), token.Bytes())
	defer clear(pair)
	return "Basic " + base64.StdEncoding.EncodeToString(pair)
}

// MovedTo asks where repo redirects to. A host may tell only someone who can read the repository.
func MovedTo(ctx context.Context, repo source.Repo, grant credential.Grant) (source.Repo, bool) {
	const route = "/info/refs"
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, repo.URL()+route+"?service=git-upload-pack", nil)
	if err != nil {
		return source.Repo{}, false
	}
	transport := hostnet.Transport()
	defer transport.CloseIdleConnections()
	var target string
	send := func() error {
		response, err := transport.RoundTrip(request)
		if err != nil {
			return err
		}
		if location, err := response.Location(); err == nil {
			location.RawQuery = ""
			target = location.String()
		}
		return response.Body.Close()
	}
	if grant.Lend == nil {
		err = send()
	} else {
		err = grant.Lend(ctx, func(token secret.Token) error {
			request.Header.Set("Authorization", basic(grant.User, token))
			return send()
		})
	}
	// A redirect to anything else is a sign-in page.
	target, isRepo := strings.CutSuffix(target, route)
	moved, invalid := source.ParseRemote(target, repo)
	return moved, err == nil && isRepo && invalid == nil
}
