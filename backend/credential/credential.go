// Package credential decides which token a URL may get. It hands out lenders, so nothing is read
// until a fetch needs it.
package credential

import (
	"cmp"

	"pinbox/backend/box"
	"pinbox/backend/github"
	"pinbox/backend/secret"
	"pinbox/backend/source"
)

// Grant lets one URL, and what is below it, have one token.
type Grant struct {
	URL, User string
	// Lend is nil for an anonymous request.
	Lend secret.Lender
	// Secret is the name of the secret that Lend reads. It is empty for gh's token.
	Secret string
}

// Source knows a repository's credentials. Its zero value knows only gh's.
type Source struct {
	// Rows returns the hosts and secrets in the profile of a repository.
	Rows func(source.Repo) ([]box.HostCredential, error)
	// Secret returns the lender of a named secret.
	Secret func(name string) secret.Lender
	// HasSecret reports whether a secret is saved, without reading it.
	HasSecret func(name string) bool
}

// For is the grant for a sandbox's own repository: always gh's token on a GitHub host, and elsewhere
// the profile's row for that host, or none. stage words the lender's faults.
func (s Source) For(stage source.Stage, repo source.Repo) (Grant, error) {
	if repo.IsLocal() {
		return Grant{URL: repo.URL()}, nil
	}
	if github.Serves(repo.Host) {
		return fromGH(stage, repo), nil
	}
	rows, err := s.rows(repo)
	if row, ok := rowFor(rows, repo.Host); ok {
		return s.fromRow(row, repo), nil
	}
	return Grant{URL: repo.URL()}, err
}

func (s Source) rows(repo source.Repo) ([]box.HostCredential, error) {
	if s.Rows == nil {
		return nil, nil
	}
	return s.Rows(repo)
}

func rowFor(rows []box.HostCredential, host string) (box.HostCredential, bool) {
	for _, row := range rows {
		if clean, err := source.ParseHost(row.Host); err == nil && clean == host {
			return row, true
		}
	}
	return box.HostCredential{}, false
}

func fromGH(stage source.Stage, repo source.Repo) Grant {
	return Grant{URL: repo.URL(), User: github.User, Lend: github.Lender(stage, repo)}
}

func (s Source) fromRow(row box.HostCredential, repo source.Repo) Grant {
	return Grant{URL: repo.URL(), User: cmp.Or(row.User, github.User), Lend: s.Secret(row.Secret), Secret: row.Secret}
}
