// Package image builds the images of sandboxes in tiers: Pinbox's base or a repository's own
// image, then the layers of a workflow and a profile. A tag comes from a tier's content, so
// nothing is built twice.
package image

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"pinbox/backend/docker"
	"pinbox/backend/fault"
	"pinbox/backend/image/dockerfile"
	"pinbox/backend/lock"
)

// namespace is a registry that cannot exist, so that a missing tag is never pulled from a stranger.
const namespace = "pinbox.invalid/"

// IsPrivate reports whether a registry's name is that of Pinbox's own tags.
func IsPrivate(registry string) bool { return strings.EqualFold(registry+"/", namespace) }

// Image is one tier.
type Image struct {
	docker.Image
	// Tag is the name that keeps it.
	Tag string
	// Foreign says that a repository chose what is in it, so even its /bin/sh is a stranger's.
	Foreign bool
}

// Builder builds and removes one installation's images.
type Builder struct {
	engine *docker.Engine
	locks  lock.Dir
	inputs baseInputs
}

// New returns the builder for an engine.
func New(engine *docker.Engine, locks lock.Dir) *Builder {
	return &Builder{engine: engine, locks: locks}
}

// Digest returns a short hash of everything that shapes a tier or a snapshot.
func Digest(inputs ...any) string {
	hash := sha256.New()
	_ = json.NewEncoder(hash).Encode(inputs)
	return fmt.Sprintf("%.16x", hash.Sum(nil))
}

// Find returns this installation's tier of a kind and digest, and whether the engine has it.
func (b *Builder) Find(ctx context.Context, kind, digest string) (Image, bool, error) {
	return b.Present(ctx, dockerfile.Parent{Name: sharedPrefix(kind, digest) + b.engine.HomeID()})
}

func sharedPrefix(kind, digest string) string { return namespace + kind + ":" + digest + "-" }

const tagAttempts = 5

// Ensure returns the tier of this kind and digest. If no installation has it, build must create the tag.
func (b *Builder) Ensure(ctx context.Context, kind, digest string, build func(tag string) error) (Image, error) {
	found, ok, err := b.Find(ctx, kind, digest)
	if ok || err != nil {
		return found, err
	}
	tag := found.Tag
	release, err := b.locks.Exclusive(ctx, "image-"+digest)
	if err != nil {
		return Image{}, err
	}
	defer release()
	// While another installation tags or removes the same image, Podman can fail a listing or lose a tag.
	for range tagAttempts {
		same, _ := b.engine.ImageTags(ctx, sharedPrefix(kind, digest))
		if len(same) == 0 || b.engine.TagImage(ctx, same[0], tag) != nil {
			if err := build(tag); err != nil {
				return Image{}, err
			}
		}
		if found, ok, err = b.Find(ctx, kind, digest); ok || err != nil {
			return found, err
		}
	}
	return Image{}, fault.New(fault.Failed, "image_vanished", "The image was removed as soon as it was built.", "Try again.")
}

// Prune removes this installation's tags other than keep, and returns how many. Images that a
// container uses stay.
func (b *Builder) Prune(ctx context.Context, keep []string) (int, error) {
	tags, err := b.engine.ImageTags(ctx, namespace)
	if err != nil {
		return 0, err
	}
	removed := 0
	for _, tag := range tags {
		if !strings.HasSuffix(tag, "-"+b.engine.HomeID()) || slices.Contains(keep, tag) {
			continue
		}
		if err := b.engine.RemoveImage(ctx, tag); err == nil {
			removed++
		} else if fault.Code(err) != docker.CodeConflict {
			return removed, err
		}
	}
	return removed, nil
}
