package docker

import (
	"cmp"
	"context"
	"slices"
	"strings"

	cerrdefs "github.com/containerd/errdefs"
	"github.com/docker/docker/api/types/container"
	"github.com/docker/docker/api/types/mount"

	"pinbox/backend/box"
)

// The networks that every engine has.
const (
	NoNetwork   = "none"
	HostNetwork = "host"
)

// Spec describes a container.
type Spec struct {
	Name     string
	Hostname string
	Image    string
	Labels   map[string]string
	// Command replaces the image's entrypoint and command.
	Command []string
	User    string
	Dir     string
	// Env is stored on disk by the engine, and shown by `docker inspect`.
	Env    []string
	Mounts []box.Mount
	// Tmpfs maps a path to its mount options.
	Tmpfs map[string]string
	// Network defaults to NoNetwork.
	Network string
	Init    bool
	CapDrop []string
	// Access is what is added to the engine's defaults.
	Access      box.HostAccess
	CPUs        float64
	MemoryBytes int64
	PidsLimit   int64

	// temporary containers have stdin, keep no log and remove themselves.
	temporary bool
}

// Container is one row of the engine's list.
type Container struct {
	ID     string
	Labels map[string]string
	// Running is false for a paused container.
	Running bool
	Paused  bool
}

// CreateContainer creates a container and returns its id. The engine silently creates any volume
// that is missing, so check first where that would hide a loss.
func (e *Engine) CreateContainer(ctx context.Context, spec Spec) (string, error) {
	c, err := e.connect(ctx)
	if err != nil {
		return "", err
	}
	if ctx.Err() != nil {
		return "", ctx.Err()
	}
	config := &container.Config{
		Image: spec.Image, Hostname: spec.Hostname, Labels: e.labels(spec.Labels), User: spec.User, WorkingDir: spec.Dir,
		Entrypoint: spec.Command[:1], Cmd: spec.Command[1:], Env: spec.Env,
		OpenStdin: spec.temporary, StdinOnce: spec.temporary, AttachStdin: spec.temporary,
	}
	host := &container.HostConfig{
		NetworkMode: container.NetworkMode(cmp.Or(spec.Network, NoNetwork)),
		Tmpfs:       spec.Tmpfs, Init: &spec.Init, AutoRemove: spec.temporary,
		Privileged: spec.Access.Privileged, CapAdd: spec.Access.CapAdd, CapDrop: spec.CapDrop, SecurityOpt: spec.Access.SecurityOpt,
		Resources: container.Resources{NanoCPUs: int64(spec.CPUs * 1e9), Memory: spec.MemoryBytes},
	}
	if spec.PidsLimit > 0 {
		host.PidsLimit = &spec.PidsLimit
	}
	if spec.temporary {
		host.LogConfig.Type = "none"
	}
	// Without this, Docker still builds a network namespace through libnetwork, which is slow.
	config.NetworkDisabled = host.NetworkMode.IsNone() && spec.temporary && !c.podman
	for _, m := range slices.Concat(spec.Mounts, spec.Access.Mounts) {
		host.Mounts = append(host.Mounts, engineMount(m))
	}
	if err := applyRunArgs(spec.Access.RunArgs, config, host); err != nil {
		return "", err
	}
	// An abandoned request would still create the container, with nobody knowing its id.
	ctx, cancel := Cleanup(ctx)
	defer cancel()
	created, err := c.ContainerCreate(ctx, config, host, nil, nil, spec.Name)
	// Docker refuses a limit above its own number of CPUs, which is as good as none.
	if err != nil && host.NanoCPUs > 1e9 && strings.Contains(err.Error(), "CPUs available") {
		host.NanoCPUs = 0
		created, err = c.ContainerCreate(ctx, config, host, nil, nil, spec.Name)
	}
	return created.ID, e.explain(err)
}

func engineMount(m box.Mount) mount.Mount {
	converted := mount.Mount{Type: mount.Type(cmp.Or(m.Type, "volume")), Source: m.Source, Target: m.Target, ReadOnly: m.ReadOnly}
	if converted.Type == mount.TypeVolume {
		converted.VolumeOptions = &mount.VolumeOptions{NoCopy: !m.Seed}
	}
	return converted
}

// Containers returns this installation's containers that have all these "name=value" labels.
func (e *Engine) Containers(ctx context.Context, labels ...string) ([]Container, error) {
	c, err := e.connect(ctx)
	if err != nil {
		return nil, err
	}
	list, err := c.ContainerList(ctx, container.ListOptions{All: true, Filters: e.ours(labels...)})
	containers := make([]Container, len(list))
	for i, row := range list {
		containers[i] = Container{ID: row.ID, Labels: row.Labels, Running: row.State == container.StateRunning, Paused: row.State == container.StatePaused}
	}
	return containers, e.explain(err)
}

// Container returns the container with this name or id, and whether there is one.
func (e *Engine) Container(ctx context.Context, name string) (Container, bool, error) {
	c, err := e.connect(ctx)
	if err != nil {
		return Container{}, false, err
	}
	found, err := c.ContainerInspect(ctx, name)
	if err != nil {
		return Container{}, false, e.explainRemoval(err)
	}
	return Container{ID: found.ID, Labels: found.Config.Labels, Running: found.State.Running && !found.State.Paused, Paused: found.State.Paused}, true, nil
}

// StopContainer stops a container, killing it after some seconds.
func (e *Engine) StopContainer(ctx context.Context, id string, seconds int) error {
	c, err := e.connect(ctx)
	if err != nil {
		return err
	}
	return e.explainRemoval(c.ContainerStop(ctx, id, container.StopOptions{Timeout: &seconds}))
}

// RemoveContainer kills and removes a container, and returns once it is gone.
func (e *Engine) RemoveContainer(ctx context.Context, id string) error {
	c, err := e.connect(ctx)
	if err != nil {
		return err
	}
	if c.podman { // Its forced removal waits ten seconds for a polite exit.
		_ = c.ContainerKill(ctx, id, "KILL")
	}
	err = c.ContainerRemove(ctx, id, container.RemoveOptions{Force: true, RemoveVolumes: true})
	if cerrdefs.IsConflict(err) { // It is removing itself.
		removed, failed := c.ContainerWait(ctx, id, container.WaitConditionRemoved)
		select {
		case <-removed:
			return nil
		case err = <-failed:
		}
	}
	return e.explainRemoval(err)
}
