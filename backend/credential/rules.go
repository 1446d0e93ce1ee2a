package credential

import (
	"strings"
	"sync"

	"pinbox/backend/box"
	"pinbox/backend/github"
	"pinbox/backend/secret"
	"pinbox/backend/source"
)

// Rules gives out the grants of one checkout. It reads each token at most once, and holds it until Close.
type Rules struct {
	source Source
	rows   []box.HostCredential
	// home is the repository whose owner's other repositories get gh's token.
	home source.Repo

	mu       sync.Mutex
	lenders  map[string]secret.Lender
	releases []func()
}

// Rules returns the rules for a checkout of repo. home is repo, or a local clone's origin.
func (s Source) Rules(repo, home source.Repo) (*Rules, error) {
	rows, err := s.rows(repo)
	return &Rules{source: s, rows: rows, home: home, lenders: map[string]secret.Lender{}}, err
}

// Identity lists the credentials that a checkout of repo could use. It reads no secret.
func (s Source) Identity(repo source.Repo) ([]box.HostCredential, error) {
	rows, err := s.rows(repo)
	var usable []box.HostCredential
	for _, row := range rows {
		if s.HasSecret(row.Secret) {
			usable = append(usable, row)
		}
	}
	return usable, err
}

// Main is Source.For for the checkout's own repository.
func (r *Rules) Main(repo source.Repo) (Grant, error) {
	grant, err := r.source.For(source.Checkout, repo)
	return r.shared(grant), err
}

// Other returns the grants to try, in order, for a submodule or an LFS server: its host's row, then
// gh's token if it has home's host and owner, and last of all none.
func (r *Rules) Other(repo source.Repo) (grants []Grant) {
	if row, ok := rowFor(r.rows, repo.Host); ok {
		grants = append(grants, r.shared(r.source.fromRow(row, repo)))
	}
	if repo.Host == r.home.Host && strings.EqualFold(repo.Owner(), r.home.Owner()) && github.Serves(repo.Host) {
		grants = append(grants, r.shared(fromGH(source.Checkout, repo)))
	}
	return append(grants, Grant{URL: repo.URL()})
}

func (r *Rules) shared(grant Grant) Grant {
	if grant.Lend == nil {
		return grant
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.lenders[grant.Secret] == nil {
		lend, release := secret.Share(grant.Lend)
		r.lenders[grant.Secret], r.releases = lend, append(r.releases, release)
	}
	grant.Lend = r.lenders[grant.Secret]
	return grant
}

// Close wipes the tokens that were read.
func (r *Rules) Close() {
	for _, release := range r.releases {
		release()
	}
}
