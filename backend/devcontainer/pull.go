package devcontainer

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/distribution/reference"

	"pinbox/backend/devcontainer/features"
	"pinbox/backend/docker"
	"pinbox/backend/fault"
	"pinbox/backend/image"
	"pinbox/backend/image/dockerfile"
	"pinbox/backend/store"
)

// An engine takes these for the start of any local image's id.
var imageID = regexp.MustCompile(`^(sha256:)?[0-9a-f]+$`)

// pull returns an image that the repository names.
func (t *Toolchain) pull(ctx context.Context, parent dockerfile.Parent) (image.Image, error) {
	named, err := reference.ParseDockerRef(parent.Name)
	if err != nil || imageID.MatchString(parent.Name) {
		return image.Image{}, unusable("%s is not the name of an image", quote(parent.Name))
	}
	if image.IsPrivate(reference.Domain(named)) {
		return image.Image{}, unusable("%s is one of Pinbox's own images, which may hold another repository's files", quote(parent.Name))
	}
	found, err := t.obtain(ctx, parent, named)
	if failure, ok := errors.AsType[*fault.Error](err); ok && failure.Code == docker.CodePullFailed {
		failure.Remedy += " Or create the sandbox without its dev container: --no-devcontainer, or Options in the window."
	}
	if err == nil && len(found.OnBuild) > 0 {
		err = t.require(ctx, fmt.Sprintf("Let the engine run the ONBUILD instructions of %s: %s", quote(parent.Name), quote(found.OnBuild...)))
	}
	return found, err
}

// obtain gives a stranger's config only what anybody can pull, unless the user approves.
func (t *Toolchain) obtain(ctx context.Context, parent dockerfile.Parent, named reference.Named) (image.Image, error) {
	found, present, err := t.job.Images.Present(ctx, parent)
	if err != nil {
		return found, err
	}
	usual, err := t.isUsual("image " + named.String())
	if err != nil {
		return found, err
	}
	var requests []string
	if !present && features.IsThisMachine(ctx, reference.Domain(named)) {
		requests = append(requests, "Pull "+quote(parent.Name)+" from a registry on your machine")
	}
	public := !usual && (present && t.isPublic(ctx, found, named) || !present && features.IsPublic(ctx, named.String()))
	if !usual && !public {
		requests = append(requests, "Read the image "+quote(parent.Name)+", which may be private, from your engine or with your registry login")
	}
	if err := t.require(ctx, requests...); err != nil || present {
		return found, err
	}
	if !public {
		return t.job.Images.Pulled(ctx, parent, t.log())
	}
	if found, err = t.job.Images.Pull(ctx, parent, docker.Login{}, t.log()); err != nil {
		return found, err
	}
	return found, t.publicImages().Put(found.ID, true)
}

func (t *Toolchain) publicImages() store.Documents[bool] {
	return store.Of[bool](t.job.Store, "public_images")
}

// isPublic reports whether anybody can pull this very image: the user's own may have a public one's
// name. An answer that cannot be read or kept costs only a request.
func (t *Toolchain) isPublic(ctx context.Context, found image.Image, named reference.Named) bool {
	if public, _, _ := t.publicImages().Get(found.ID); public {
		return true
	}
	public := slices.ContainsFunc(found.Digests, func(name string) bool {
		exact, err := reference.ParseDockerRef(name)
		return err == nil && exact.Name() == named.Name() && features.IsPublic(ctx, exact.String())
	})
	if public {
		_ = t.publicImages().Put(found.ID, true)
	}
	return public
}

// isUsual reports whether the repository's own branches and tags use an image or a Feature, and
// notes it if this config is theirs.
func (t *Toolchain) isUsual(what string) (bool, error) {
	used, key := store.Of[bool](t.job.Store, "devcontainer_uses"), t.job.Sandbox.Pin.Repo.Key()+" "+what
	usual, _, err := used.Get(key)
	if err == nil && !usual && t.gate.remembers() {
		return true, used.Put(key, true)
	}
	return usual, err
}
