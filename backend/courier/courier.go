// Package courier runs git in the only container that ever receives a token. The container comes
// from Pinbox's own image, the token arrives over exec stdin, and it rests in a tmpfs.
// Give a courier no mount that a sandbox could have written.
package courier

import (
	"context"
	"io"

	"pinbox/backend/box"
	"pinbox/backend/docker"
	"pinbox/backend/hostnet"
	"pinbox/backend/image"
	"pinbox/backend/lock"
)

// Role is the label of a courier's container.
const Role = "courier"

// Dispatcher starts couriers.
type Dispatcher struct {
	Engine *docker.Engine
	Images *image.Builder
	Locks  lock.Dir
}

// Courier is a short-lived container. It ends by itself if this process dies.
type Courier struct {
	engine *docker.Engine
	proxy  hostnet.Proxy

	// started is closed once container or err is set.
	started   chan struct{}
	container *docker.Borrowed
	err       error
}

// Open begins to start a courier and returns at once, so that the first job's tokens are fetched
// meanwhile. Its scripts run as the base image's user, who can write to /tmp and to the mounts.
func (d *Dispatcher) Open(ctx context.Context, mounts ...box.Mount) (*Courier, error) {
	base, err := d.Images.Base(ctx, io.Discard)
	if err != nil {
		return nil, err
	}
	c := &Courier{engine: d.Engine, proxy: hostnet.ContainerProxy(), started: make(chan struct{})}
	network := docker.HostNetwork // The only way to reach a proxy on the host's loopback.
	if !c.proxy.OnLoopback() {
		if network, err = d.Engine.IsolatedNetwork(ctx, d.Locks, Role); err != nil {
			return nil, err
		}
	}
	go func() {
		defer close(c.started)
		c.container, c.err = d.Engine.Borrow(ctx, docker.Spec{
			Image: base.ID, Labels: docker.Temporary(Role), User: box.DefaultOwner.String(), Dir: "/tmp",
			Mounts: mounts, Network: network,
			Tmpfs:   map[string]string{"/run/pinbox": "mode=1777,size=8m"},
			CapDrop: []string{"ALL"}, Access: box.HostAccess{SecurityOpt: []string{"no-new-privileges"}},
		})
	}()
	return c, nil
}

// Close removes the container, and with it the tmpfs. It returns once they are gone.
func (c *Courier) Close() error {
	<-c.started
	if c.container == nil {
		return nil
	}
	return c.container.Close()
}
