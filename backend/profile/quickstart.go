package profile

import (
	"context"

	"pinbox/backend/github"
	"pinbox/backend/resolve"
)

// Quickstart registers the clone around dir: its origin or, without one, the clone itself.
// A repository that has a profile keeps it.
func (r *Registry) Quickstart(ctx context.Context, dir, id string) (p Profile, added bool, err error) {
	repo, err := resolve.Origin(ctx, dir)
	if err != nil {
		return p, false, err
	}
	p, exists, err := r.For(repo)
	if err != nil {
		return p, false, err
	}
	changes := func(p Profile) Changes {
		if repo.IsLocal() || !github.Serves(repo.Host) {
			return Changes{}
		}
		return Changes{EnabledWorkflows: new(append(p.EnabledWorkflows, SelfReviewed))}
	}
	if exists {
		p, err = r.Update(ctx, p.ID, changes)
		return p, false, err
	}
	fields := changes(p)
	fields.GitURL = new(repo.URL())
	p, err = r.Add(ctx, id, fields)
	return p, true, err
}
