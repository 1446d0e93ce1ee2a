package docker

import (
	"context"

	"github.com/docker/docker/api/types/container"
)

// Changes lists the paths in a container's own file system that differ from its image.
func (e *Engine) Changes(ctx context.Context, id string) ([]string, error) {
	c, err := e.connect(ctx)
	if err != nil {
		return nil, err
	}
	changes, err := c.ContainerDiff(ctx, id)
	paths := make([]string, len(changes))
	for i, change := range changes {
		paths[i] = change.Path
	}
	return paths, e.explainRemoval(err)
}

// Commit saves a container's own file system as an image with this tag.
func (e *Engine) Commit(ctx context.Context, id, tag string) error {
	c, err := e.connect(ctx)
	if err != nil {
		return err
	}
	_, err = c.ContainerCommit(ctx, id, container.CommitOptions{Reference: tag, Config: &container.Config{}}) // Podman needs a body.
	return e.explain(err)
}

// Pause freezes a container's processes.
func (e *Engine) Pause(ctx context.Context, id string) error {
	c, err := e.connect(ctx)
	if err != nil {
		return err
	}
	return e.explain(c.ContainerPause(ctx, id))
}

// Unpause undoes Pause.
func (e *Engine) Unpause(ctx context.Context, id string) error {
	c, err := e.connect(ctx)
	if err != nil {
		return err
	}
	return e.explain(c.ContainerUnpause(ctx, id))
}
