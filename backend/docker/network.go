package docker

import (
	"context"
	"strings"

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
	// Docker before 25 lets two callers each create a network of one name.
	release, err := locks.Exclusive(ctx, "network")
	if err != nil {
		return "", err
	}
	defer release()
	own, ownLabels := e.Name("net", owner), map[string]string{LabelSandbox: owner}
	if c.podman { // It cannot part the containers of one network, but has pools to spare.
		return own, e.explain(c.ensureNetwork(ctx, own, e.labels(ownLabels), map[string]string{"isolate": "true"}))
	}
	// One network serves all, because Docker runs out of address pools at about thirty.
	shared := e.Name("net")
	err = c.ensureNetwork(ctx, shared, e.labels(nil), map[string]string{"com.docker.network.bridge.enable_icc": "false"})
	if err != nil && strings.Contains(err.Error(), "restrict inter-container communication") {
		// That needs br_netfilter, which a rootless engine cannot load. Separate networks do not.
		return own, e.explain(c.ensureNetwork(ctx, own, e.labels(ownLabels), nil))
	}
	return shared, e.explain(err)
}

func (c *connection) ensureNetwork(ctx context.Context, name string, labels, options map[string]string) error {
	if _, err := c.NetworkInspect(ctx, name, network.InspectOptions{}); !cerrdefs.IsNotFound(err) {
		return err
	}
	ctx, cancel := Cleanup(ctx)
	defer cancel()
	_, err := c.NetworkCreate(ctx, name, network.CreateOptions{Driver: "bridge", Labels: labels, Options: options})
	return err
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
