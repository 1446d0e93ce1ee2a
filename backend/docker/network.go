package docker

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"regexp"
	"runtime"
	"strings"

	cerrdefs "github.com/containerd/errdefs"
	"github.com/docker/docker/api/types/filters"
	"github.com/docker/docker/api/types/network"

	"pinbox/backend/fault"
	"pinbox/backend/lock"
)

// RoleCourier is the label of couriers, and the owner of their network.
const RoleCourier = "courier"

// Network is a network that is set to keep its containers from all others.
type Network struct {
	Name string
	// Shared is false for a network that has one owner.
	Shared bool
	// Doubt is empty unless the engine may fail to enforce that. It changes when the answer may have.
	Doubt string
}

// IsolatedNetwork returns a network on which the owner's container reaches the outside and no
// other container, creating it if needed. The owner is a sandbox's id, or RoleCourier.
func (e *Engine) IsolatedNetwork(ctx context.Context, locks lock.Dir, owner string) (Network, error) {
	c, err := e.connect(ctx)
	if err != nil {
		return Network{}, err
	}
	if c.podman { // It cannot part the containers of one network, but has pools to spare.
		name, err := e.OwnNetwork(ctx, locks, owner)
		return Network{Name: name}, err
	}
	// One network serves all, because Docker runs out of address pools at about thirty.
	chosen := Network{Name: e.Name("net"), Shared: true}
	existing, err := c.networksLike(ctx, chosen.Name)
	_, refused := existing[e.Name("net", RoleCourier)]
	if _, exists := existing[chosen.Name]; err == nil && !exists && !refused {
		err = c.ensureNetwork(ctx, locks, chosen.Name, e.labels(nil), map[string]string{"com.docker.network.bridge.enable_icc": "false"})
		// That needs br_netfilter, which a rootless engine cannot load. Separate networks do not.
		// Each refusal leaves a bridge on the host, so the couriers' network says not to ask again.
		if refused = err != nil && strings.Contains(err.Error(), "restrict inter-container communication"); refused {
			_, err = e.OwnNetwork(ctx, locks, RoleCourier)
		}
	}
	if err == nil && refused {
		chosen.Shared = false
		chosen.Name, err = e.OwnNetwork(ctx, locks, owner)
	}
	chosen.Doubt = doubt(existing[network.NetworkBridge])
	return chosen, e.explain(err)
}

// doubt looks for signs of two things that Docker does not report. With "iptables": false, it does
// not masquerade its default network. In a container, it goes on without br_netfilter.
func doubt(defaultBridge network.Summary) string {
	masquerades := defaultBridge.Options["com.docker.network.bridge.enable_ip_masquerade"] == "true"
	filter, _ := os.ReadFile("/proc/sys/net/bridge/bridge-nf-call-iptables")
	filters := runtime.GOOS != "linux" || string(filter) == "1\n"
	if masquerades && filters {
		return ""
	}
	// The default network gets a new id at each start of the engine. With none, no answer lasts.
	return fmt.Sprint(cmp.Or(defaultBridge.ID, rand.Text()), masquerades, filters)
}

// OwnNetwork returns a network for the owner alone, creating it if needed.
func (e *Engine) OwnNetwork(ctx context.Context, locks lock.Dir, owner string) (string, error) {
	c, err := e.connect(ctx)
	if err != nil {
		return "", err
	}
	var options map[string]string
	if c.podman {
		options = map[string]string{"isolate": "true"}
	}
	name := e.Name("net", owner)
	return name, e.explain(c.ensureNetwork(ctx, locks, name, e.labels(map[string]string{LabelSandbox: owner}), options))
}

var (
	poolsSpent  = regexp.MustCompile(`non-overlapping IPv4 address pool|address pools have been fully subnetted`)
	errNoSubnet = fault.New(fault.Unavailable, "docker_no_subnet", "Docker has no addresses left for another network.",
		`Delete a sandbox or a network that you no longer need, or add "default-address-pools" to Docker's daemon.json.`).WithCommand("docker network ls")
)

// networksLike returns, by name, the networks whose names contain this one, and the default network.
func (c *connection) networksLike(ctx context.Context, name string) (map[string]network.Summary, error) {
	list, err := c.NetworkList(ctx, network.ListOptions{Filters: filters.NewArgs(filters.Arg("name", name), filters.Arg("name", network.NetworkBridge))})
	named := map[string]network.Summary{}
	for _, found := range list {
		named[found.Name] = found
	}
	return named, err
}

func (c *connection) ensureNetwork(ctx context.Context, locks lock.Dir, name string, labels, options map[string]string) error {
	// Docker before 25 lets two callers each create a network of one name.
	release, err := locks.Exclusive(ctx, "network")
	if err != nil {
		return err
	}
	defer release()
	if _, err := c.NetworkInspect(ctx, name, network.InspectOptions{}); !cerrdefs.IsNotFound(err) {
		return err
	}
	ctx, cancel := Cleanup(ctx)
	defer cancel()
	_, err = c.NetworkCreate(ctx, name, network.CreateOptions{Driver: "bridge", Labels: labels, Options: options})
	if err != nil && poolsSpent.MatchString(err.Error()) {
		return errNoSubnet
	}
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
