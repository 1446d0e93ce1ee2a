package resolve

import (
	"bytes"
	"context"
	"encoding/base64"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"pinbox/backend/credential"
	"pinbox/backend/fault"
	"pinbox/backend/github"
	"pinbox/backend/hostcmd"
	"pinbox/backend/hostnet"
	"pinbox/backend/secret"
	"pinbox/backend/source"
)

const (
	maxRenames = 3
	// listWait allows for a keyring's unlock prompt. git gives up on a silent host sooner.
	listWait = 150 * time.Second
)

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
		moved, ok := movedTo(ctx, repo, grant)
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
	scope := "https://" + repo.Host
	switch {
	case grant.Lend == nil:
		return listWithGit(ctx, stage, repo, prefixes, nil, nil)
	case grant.Secret == "":
		if err := github.Check(stage, repo); err != nil {
			return listing{}, err
		}
		gh, _ := hostcmd.FindGH()
		// Only "get" reaches gh: each call of it takes longer than all the rest.
		helper := `credential.` + scope + `.helper=!f() { test "$1" = get && exec "$PINBOX_GH" auth git-credential get; }; f`
		return listWithGit(ctx, stage, repo, prefixes, []string{helper, "http.proactiveAuth=basic"}, []string{"PINBOX_GH=" + filepath.ToSlash(gh)})
	}
	// A header takes a token with any characters, which git's credential protocol does not.
	err = grant.Lend(ctx, func(token secret.Token) error {
		refs, err = listWithGit(ctx, stage, repo, prefixes, nil, []string{
			"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=http." + scope + ".extraHeader", "GIT_CONFIG_VALUE_0=Authorization: " + basic(grant.User, token),
		})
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

func listWithGit(ctx context.Context, stage source.Stage, repo source.Repo, prefixes, config, env []string) (listing, error) {
	networkConfig, networkEnv := hostnet.GitSettings()
	var args []string
	for _, setting := range slices.Concat([]string{"credential.helper=", "http.followRedirects=false", "http.lowSpeedLimit=1", "http.lowSpeedTime=30"}, config, networkConfig) {
		args = append(args, "-c", setting)
	}
	waiting, cancel := context.WithTimeout(ctx, listWait)
	defer cancel()
	command, err := hostcmd.Git(waiting, append(args, "ls-remote", "--symref", repo.URL())...)
	if err != nil {
		return listing{}, stage.Fault(source.GitMissing, repo)
	}
	command.Env = slices.Concat(command.Env, networkEnv, env)
	var stderr bytes.Buffer
	command.Stderr = &stderr
	out, err := command.Output()
	defer clear(stderr.Bytes())
	switch {
	case ctx.Err() != nil:
		return listing{}, ctx.Err()
	case waiting.Err() != nil:
		return listing{}, stage.Fault(source.ConnectionLost, repo)
	case err != nil:
		return listing{}, Classify(stage, repo, stderr.Bytes())
	}
	refs := listing{repo: repo}
	for line := range strings.Lines(string(out)) {
		refs.addLine(line)
	}
	return refs, nil
}

// movedTo asks where repo redirects to. A host may tell only someone who can read the repository.
func movedTo(ctx context.Context, repo source.Repo, grant credential.Grant) (source.Repo, bool) {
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
