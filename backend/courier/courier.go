// Package courier runs git in the only container that ever receives a token. The container comes
// from Pinbox's own image, the token arrives over exec stdin, and it rests in a tmpfs.
// Give a courier no mount that a sandbox could have written.
package courier

import (
	"context"
	"io"
	"sync"

	"pinbox/backend/box"
	"pinbox/backend/docker"
	"pinbox/backend/hostnet"
	"pinbox/backend/image"
	"pinbox/backend/lock"
)

// Role is the label of a courier's container.
const Role = docker.RoleCourier

// Dispatcher starts couriers.
type Dispatcher struct {
	Engine *docker.Engine
	Images *image.Builder
	Locks  lock.Dir
}

// Courier is a short-lived container. It ends by itself if this process dies.
type Courier struct {
	*Dispatcher
	proxy hostnet.Proxy
	spec  docker.Spec

	// container waits for the container to have started.
	container func() (*docker.Borrowed, error)
}

// Open begins to start a courier and returns at once, so that the first job's tokens are fetched
// meanwhile. Its scripts run as the base image's user, who can write to /tmp and to the mounts.
func (d *Dispatcher) Open(ctx context.Context, mounts ...box.Mount) (*Courier, error) {
	return d.open(ctx, false, mounts)
}

// OpenDirect is Open on the engine's own network, which takes a third of the time. It is only for the
// URL that the user chose: call Isolate before using one that a repository or its host names.
func (d *Dispatcher) OpenDirect(ctx context.Context, mounts ...box.Mount) (*Courier, error) {
	return d.open(ctx, true, mounts)
}

func (d *Dispatcher) open(ctx context.Context, direct bool, mounts []box.Mount) (*Courier, error) {
	base, err := d.Images.Base(ctx, io.Discard)
	if err != nil {
		return nil, err
	}
	c := &Courier{Dispatcher: d, proxy: hostnet.ContainerProxy(), spec: docker.Spec{
		Image: base.ID, Labels: docker.Temporary(Role), User: box.DefaultOwner.String(), Dir: "/tmp", Mounts: mounts,
		Tmpfs:   map[string]string{"/run/pinbox": "mode=1777,size=8m"},
		CapDrop: []string{"ALL"}, Access: box.HostAccess{SecurityOpt: []string{"no-new-privileges"}},
	}}
	c.begin(ctx, direct)
	return c, nil
}

func (c *Courier) begin(ctx context.Context, direct bool) {
	c.container = sync.OnceValues(func() (*docker.Borrowed, error) {
		spec := c.spec
		// A proxy on the host's loopback can be reached in no other way.
		if direct || c.proxy.OnLoopback() {
			spec.Network = docker.HostNetwork
			// An engine that remaps users refuses that network.
			if borrowed, err := c.Engine.Borrow(ctx, spec); err == nil || c.proxy.OnLoopback() {
				return borrowed, err
			}
		}
		// Where the engine does not enforce it, no sandbox with a network starts.
		isolated, err := c.Engine.IsolatedNetwork(ctx, c.Locks, Role)
		if err != nil {
			return nil, err
		}
		spec.Network = isolated.Name
		return c.Engine.Borrow(ctx, spec)
	})
	go c.container() //nolint:errcheck // Each job gets the same result.
}

// Isolate moves a direct courier to a new container, from which the host's loopback is out of reach.
// No job may be running.
func (c *Courier) Isolate(ctx context.Context) error {
	direct := *c
	c.begin(ctx, false)
	return direct.Close()
}

// Close removes the container, and with it the tmpfs. It returns once they are gone.
func (c *Courier) Close() error {
	if borrowed, err := c.container(); err == nil {
		return borrowed.Close()
	}
	return nil
}
