package driver

import (
	"context"
	"fmt"
	"io"

	"pinbox/backend/docker"
	"pinbox/backend/fault"
	"pinbox/backend/lock"
	"pinbox/backend/store"
)

var errNoFirewall = fault.New(fault.Unavailable, "docker_no_firewall", "Docker's firewall is off, so sandboxes could reach each other.",
	`Remove "iptables": false from Docker's daemon.json and restart Docker, or create the sandbox with --network none.`)

// isolation is how a doubtful engine was last found to keep containers apart.
type isolation struct {
	Doubt string `json:"doubt"`
	// Shared is false if each sandbox needs a network of its own.
	Shared bool `json:"shared"`
}

// Network returns the network for the sandbox with this id. It fails where sandboxes could reach each other.
func (d *Driver) Network(ctx context.Context, id string) (string, error) {
	locks := lock.In(d.Folders)
	network, err := d.Docker.IsolatedNetwork(ctx, locks, id)
	if err != nil || network.Doubt == "" {
		return network.Name, err
	}
	release, err := locks.Exclusive(ctx, "isolation")
	if err != nil {
		return "", err
	}
	defer release()
	const key = "last"
	trials := store.Of[isolation](d.Store, "isolation")
	found, _, err := trials.Get(key)
	if err == nil && found.Doubt != network.Doubt {
		if found.Shared, err = d.tryIsolation(ctx, network); err == nil {
			err = trials.Put(key, isolation{Doubt: network.Doubt, Shared: found.Shared})
		}
	}
	if err != nil || found.Shared {
		return network.Name, err
	}
	return d.Docker.OwnNetwork(ctx, locks, id)
}

// tryIsolation tries the shared network, and then two separate ones. With no firewall, the host
// routes between those too.
func (d *Driver) tryIsolation(ctx context.Context, network docker.Network) (shared bool, err error) {
	base, err := d.Images.Base(ctx, io.Discard)
	if err != nil {
		return false, err
	}
	if network.Shared {
		if shared, err = d.Docker.Separates(ctx, base.ID, [2]string{network.Name, network.Name}); shared || err != nil {
			return shared, err
		}
	}
	var separate [2]string
	for i := range separate {
		owner := fmt.Sprint("trial", i)
		if separate[i], err = d.Docker.OwnNetwork(ctx, lock.In(d.Folders), owner); err != nil {
			return false, err
		}
		defer d.Docker.RemoveNetworks(ctx, docker.LabelSandbox+"="+owner) //nolint:errcheck // The next trial or prune takes what is left.
	}
	apart, err := d.Docker.Separates(ctx, base.ID, separate)
	if err == nil && !apart {
		err = errNoFirewall
	}
	return false, err
}
