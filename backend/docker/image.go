package docker

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/docker/docker/api/types/image"
)

// Image is what the engine knows about an image.
type Image struct {
	ID      string
	User    string
	Env     []string
	Labels  map[string]string
	Command []string
	// OnBuild are the instructions that run in any build on top of it.
	OnBuild []string
	// Volumes are the paths of its VOLUME instructions.
	Volumes []string
	// Digests are its names in registries, like "debian@sha256:…".
	Digests []string
	// Platform is like "linux/amd64".
	Platform string
}

// Image returns the image with this name or id, and whether there is one.
func (e *Engine) Image(ctx context.Context, name string) (Image, bool, error) {
	c, err := e.connect(ctx)
	if err != nil {
		return Image{}, false, err
	}
	found, err := c.ImageInspect(ctx, name)
	if err != nil {
		return Image{}, false, e.explainRemoval(err)
	}
	result := Image{ID: found.ID, Digests: found.RepoDigests, Platform: found.Os + "/" + found.Architecture}
	if config := found.Config; config != nil {
		result.User, result.Env, result.Labels, result.OnBuild = config.User, config.Env, config.Labels, config.OnBuild
		result.Command = slices.Concat(config.Entrypoint, config.Cmd)
		for volume := range config.Volumes {
			result.Volumes = append(result.Volumes, path.Join("/", volume))
		}
		slices.Sort(result.Volumes)
	}
	return result, true, nil
}

// ImageTags returns the tags of every installation, and of the user, that start with prefix.
func (e *Engine) ImageTags(ctx context.Context, prefix string) ([]string, error) {
	c, err := e.connect(ctx)
	if err != nil {
		return nil, err
	}
	images, err := c.ImageList(ctx, image.ListOptions{})
	var tags []string
	for _, row := range images {
		tags = append(tags, row.RepoTags...)
	}
	return slices.DeleteFunc(tags, func(tag string) bool { return !strings.HasPrefix(tag, prefix) }), e.explain(err)
}

// TagImage gives an image one more name.
func (e *Engine) TagImage(ctx context.Context, name, tag string) error {
	c, err := e.connect(ctx)
	if err != nil {
		return err
	}
	return e.explain(c.ImageTag(ctx, name, tag))
}

// RemoveImage removes a tag, and its image if nothing else needs that. The engine refuses the last
// tag of an image that a container uses.
func (e *Engine) RemoveImage(ctx context.Context, tag string) error {
	c, err := e.connect(ctx)
	if err != nil {
		return err
	}
	_, err = c.ImageRemove(ctx, tag, image.RemoveOptions{PruneChildren: true})
	return e.explainRemoval(err)
}
