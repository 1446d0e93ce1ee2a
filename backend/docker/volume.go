package docker

import (
	"context"

	"github.com/docker/docker/api/types/filters"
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
	return volumeOf(v), e.explain(err)
}

func volumeOf(v volume.Volume) Volume {
	return Volume{Name: v.Name, Labels: v.Labels, Mountpoint: v.Mountpoint}
}

// NamedVolumes is Volumes for a few names, at a cost that does not grow with the number of others.
func (e *Engine) NamedVolumes(ctx context.Context, names ...string) (map[string]Volume, error) {
	c, err := e.connect(ctx)
	if err != nil {
		return nil, err
	}
	volumes := map[string]Volume{}
	for _, name := range names {
		v, err := c.VolumeInspect(ctx, name)
		if err := e.explainRemoval(err); err != nil {
			return nil, err
		}
		// One without the label is what the engine made up for a container after the real one was removed.
		if e.owns(v.Labels) {
			volumes[name] = volumeOf(v)
		}
	}
	return volumes, nil
}

// Volumes returns this installation's volumes by name: all of them or, given a label as "name" or
// "name=value", those that have it.
func (e *Engine) Volumes(ctx context.Context, label ...string) (map[string]Volume, error) {
	c, err := e.connect(ctx)
	if err != nil {
		return nil, err
	}
	// The engine gets one label, because Podman returns the volumes that match any.
	filter := e.ours()
	if len(label) > 0 {
		filter = filters.NewArgs(filters.Arg("label", label[0]))
	}
	list, err := c.VolumeList(ctx, volume.ListOptions{Filters: filter})
	if err != nil {
		return nil, e.explain(err)
	}
	volumes := make(map[string]Volume, len(list.Volumes))
	for _, v := range list.Volumes {
		if e.owns(v.Labels) {
			volumes[v.Name] = volumeOf(*v)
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
