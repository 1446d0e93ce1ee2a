package docker

import (
	"context"

	cerrdefs "github.com/containerd/errdefs"
	"github.com/docker/docker/api/types/network"

	"pinbox/backend/lock"
)

// IsolatedNetwork returns a network on which the owner's container reaches the outside and no
// other container, creating it if needed. The owner is a sandbox's id, or "courier".
func (e *Engine) IsolatedNetwork(ctx context.Context, locks lock.Dir, owner string) (string, error) {
	c, err := e.connect(ctx)
	if err != nil {
		return "", err
	}
	// One network serves all, because Docker runs out of address pools at about thirty.
	name := e.Name("net")
	options := network.CreateOptions{
		Driver: "bridge", Labels: e.labels(nil),
		Options: map[string]string{"com.docker.network.bridge.enable_icc": "false"},
	}
	if c.podman { // It cannot part the containers of one network, but has pools to spare.
		name = e.Name("net", owner)
		options.Labels[LabelSandbox] = owner
		options.Options = map[string]string{"isolate": "true"}
	}
	// Docker before 25 lets two callers each create a network of one name.
	release, err := locks.Exclusive(ctx, "network")
	if err != nil {
		return "", err
	}
	defer release()
	if _, err = c.NetworkInspect(ctx, name, network.InspectOptions{}); cerrdefs.IsNotFound(err) {
		ctx, cancel := Cleanup(ctx)
		defer cancel()
		_, err = c.NetworkCreate(ctx, name, options)
	}
	return name, e.explain(err)
}

// Reconnect moves a stopped container to the network that now has this name, after the one that it
// knew was pruned.
func (e *Engine) Reconnect(ctx context.Context, id, name string) error {
	c, err := e.connect(ctx)
	if err != nil {
		return err
	}
	_ = c.NetworkDisconnect(ctx, name, id, true)
	return e.explain(c.NetworkConnect(ctx, name, id, nil))
}

// RemoveNetworks removes this installation's networks that have all these "name=value" labels.
func (e *Engine) RemoveNetworks(ctx context.Context, labels ...string) error {
	c, err := e.connect(ctx)
	if err != nil {
		return err
	}
	networks, err := c.NetworkList(ctx, network.ListOptions{Filters: e.ours(labels...)})
	if err != nil {
		return e.explain(err)
	}
	for _, found := range networks {
		if err := e.explainRemoval(c.NetworkRemove(ctx, found.ID)); err != nil {
			return err
		}
	}
	return nil
}
