package devcontainer

import (
	"context"
	"fmt"
	"slices"

	"pinbox/backend/box"
	"pinbox/backend/source"
	"pinbox/backend/store"
)

// maxRequests is more than anybody would read before answering.
const maxRequests = 100

// Approved is what the user lets one repository's branches and tags have from the host.
type Approved struct {
	Repo     source.Repo `json:"repo"`
	Requests []string    `json:"requests"`
}

// Approvals returns the stored approvals, by Repo.Key.
func Approvals(db *store.Store) store.Documents[Approved] { return store.Of[Approved](db, "approvals") }

// gate stands between a config and the host. The text of a request is its identity, so it must say
// all that granting it does. Code that consults the gate runs once to make its requests known, and
// again after settle.
type gate struct {
	sandbox box.Sandbox
	stored  store.Documents[Approved]
	ask     box.Asker

	pending, granted, withheld []string
	// forbidden says that the workflow ruled something out.
	forbidden bool
}

// allows reports whether a request has been granted. One that is new waits for settle.
func (g *gate) allows(request string) bool {
	if g.isNew(request) {
		g.pending = append(g.pending, request)
	}
	return slices.Contains(g.granted, request)
}

func (g *gate) isNew(request string) bool {
	return !g.isFlooded() && !slices.Contains(slices.Concat(g.granted, g.withheld, g.pending), request)
}

func (g *gate) isFlooded() bool { return len(g.granted)+len(g.withheld)+len(g.pending) > maxRequests }

// allowsPrivilege is allows for a request that weakens the container, which a workflow can rule out.
func (g *gate) allowsPrivilege(request string) bool {
	if !g.sandbox.Plan.AllowPrivilege && g.isNew(request) {
		g.withheld, g.forbidden = append(g.withheld, request), true
	}
	return g.allows(request)
}

// require settles requests now, and reports whether all were granted.
func (g *gate) require(ctx context.Context, requests ...string) (bool, error) {
	all := func() bool {
		return len(slices.DeleteFunc(slices.Clone(requests), g.allows)) == 0
	}
	if all() {
		return true, nil
	}
	err := g.settle(ctx)
	return all(), err
}

// settle decides the pending requests, with one question for those not approved before.
func (g *gate) settle(ctx context.Context) error {
	if g.isFlooded() {
		return unusable("it asks for more than %d things on your machine", maxRequests)
	}
	if len(g.pending) == 0 {
		return nil
	}
	earlier, err := g.earlier()
	if err != nil {
		return err
	}
	var open []string
	for _, request := range g.pending {
		if slices.Contains(earlier, request) {
			g.granted = append(g.granted, request)
		} else {
			open = append(open, request)
		}
	}
	if g.pending = nil; len(open) == 0 {
		return nil
	}
	repo := g.sandbox.Pin.Repo
	title := fmt.Sprintf("The dev container of %s asks for these on your machine. A yes is kept for its branches and tags.", repo)
	switch {
	case !g.sandbox.Pin.Trusted():
		title = "This dev container, which may be a stranger's, asks for these on your machine. A yes is for this sandbox only."
	case !g.remembers():
		title = "The dev container, which code in the sandbox may have edited, asks for these on your machine. A yes is for this sandbox only."
	}
	answer, err := g.ask(ctx, box.Question{Kind: "host_access", Title: title, Items: open})
	if err != nil || !answer.Approved {
		g.withheld = append(g.withheld, open...)
		return err
	}
	if g.granted = append(g.granted, open...); !g.remembers() {
		return nil
	}
	_, err = g.stored.Update(repo.Key(), func(approved *Approved, _ bool) error {
		approved.Repo, approved.Requests = repo, append(approved.Requests, open...)
		return nil
	})
	return err
}

// remembers is false where the config may not be the repository's own: in a pull request, at a bare
// commit, and once code in the sandbox could have edited it.
func (g *gate) remembers() bool { return g.sandbox.Pin.Trusted() && isPristine(g.sandbox) }

func (g *gate) earlier() ([]string, error) {
	if g.remembers() {
		approved, _, err := g.stored.Get(g.sandbox.Pin.Repo.Key())
		return approved.Requests, err
	}
	if g.sandbox.Runtime != nil {
		return g.sandbox.Runtime.Granted, nil
	}
	return nil, nil
}

func isPristine(sandbox box.Sandbox) bool { return !sandbox.Used && sandbox.ForkOf == "" }
