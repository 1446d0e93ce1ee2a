package docker

import (
	"context"
	"strings"

	"github.com/docker/docker/api/types/volume"
)

// Volume is a named volume.
type Volume struct {
	Name   string
	Labels map[string]string
	// Mountpoint is a path on the daemon's machine, which may be a virtual one. Never open it.
	Mountpoint string
}

// CreateVolume creates a local volume, or returns the one that has this name.
func (e *Engine) CreateVolume(ctx context.Context, name string, labels, options map[string]string) (Volume, error) {
	c, err := e.connect(ctx)
	if err != nil {
		return Volume{}, err
	}
	// An abandoned request would still create the volume, perhaps after the clean-up has looked.
	ctx, cancel := Cleanup(ctx)
	defer cancel()
	v, err := c.VolumeCreate(ctx, volume.CreateOptions{Name: name, Driver: "local", DriverOpts: options, Labels: e.labels(labels)})
	return Volume{Name: v.Name, Labels: v.Labels, Mountpoint: v.Mountpoint}, e.explain(err)
}

// Volumes returns this installation's volumes that have all these "name=value" labels, by name.
func (e *Engine) Volumes(ctx context.Context, labels ...string) (map[string]Volume, error) {
	c, err := e.connect(ctx)
	if err != nil {
		return nil, err
	}
	list, err := c.VolumeList(ctx, volume.ListOptions{Filters: e.ours()})
	if err != nil {
		return nil, e.explain(err)
	}
	volumes := make(map[string]Volume, len(list.Volumes))
	for _, v := range list.Volumes {
		// Filtered here, because Podman returns the volumes that match any one label.
		if hasLabels(v.Labels, labels) {
			volumes[v.Name] = Volume{Name: v.Name, Labels: v.Labels, Mountpoint: v.Mountpoint}
		}
	}
	return volumes, nil
}

// RemoveVolume removes a volume. The engine refuses while any container has it.
func (e *Engine) RemoveVolume(ctx context.Context, name string) error {
	c, err := e.connect(ctx)
	if err != nil {
		return err
	}
	return e.explainRemoval(c.VolumeRemove(ctx, name, false))
}

func hasLabels(have map[string]string, want []string) bool {
	for _, label := range want {
		if name, value, _ := strings.Cut(label, "="); have[name] != value {
			return false
		}
	}
	return true
}
