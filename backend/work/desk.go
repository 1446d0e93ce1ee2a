// Package work gets work out of a sandbox, and new commits into it, with no token inside.
//
// Git reads a workspace only in a helper: a container with no token and no network. What needs the
// git host happens in a courier, in a clean repository. The two exchange packs through this process,
// which trusts nothing that a helper says.
package work

import (
	"context"

	"pinbox/backend/box"
	"pinbox/backend/courier"
	"pinbox/backend/docker"
	"pinbox/backend/resolve"
)

// Helpers describes the containers that may read a workspace.
type Helpers interface {
	Helper(ctx context.Context, sandbox box.Sandbox, readOnly bool) (docker.Spec, error)
}

// Desk is where a sandbox's work is looked at and sent on.
type Desk struct {
	Engine   *docker.Engine
	Helpers  Helpers
	Couriers *courier.Dispatcher
	Resolver resolve.Resolver
}
