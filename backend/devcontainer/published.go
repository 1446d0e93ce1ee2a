package devcontainer

import (
	"archive/tar"
	"cmp"
	"context"
	"fmt"
	"slices"

	"pinbox/backend/devcontainer/features"
	"pinbox/backend/docker"
	"pinbox/backend/fault"
	"pinbox/backend/image"
	"pinbox/backend/plain"
	"pinbox/backend/store"
)

// maxFetchedBytes limits the archives of one config.
const maxFetchedBytes = 300 << 20

// published is what a Feature's reference meant when it was last fetched.
type published struct {
	features.Package
	// Local says that it came from a server on this machine, and Public that it needed no login.
	Local  bool `json:"local,omitempty"`
	Public bool `json:"public,omitempty"`
}

func (t *Toolchain) seenFeatures() store.Documents[published] {
	return store.Of[published](t.job.Store, "features")
}

func (t *Toolchain) loadPublished(ctx context.Context, f *feature, ref string) ([]byte, error) {
	known, err := t.lookUp(ctx, ref)
	if err != nil {
		return nil, err
	}
	if known.Archive != nil {
		t.archives = append(t.archives, known.Archive)
	}
	// A Feature that several others depend on counts once for each fetch.
	if known.Archive != nil || !slices.Contains(t.counted, ref) {
		t.counted, t.fetchedBytes = append(t.counted, ref), t.fetchedBytes+known.Size
	}
	if t.fetchedBytes > maxFetchedBytes {
		return nil, unusable("its Features are larger than %d MB in all", maxFetchedBytes>>20)
	}
	if known.Archive != nil {
		if err := t.seenFeatures().Put(ref, known); err != nil {
			return nil, err
		}
	}
	f.Digest = known.Digest
	f.Loaded.files = func(name string) image.Contents {
		return func(archive *tar.Writer) (err error) {
			fetched := known
			if fetched.Archive == nil {
				if fetched, err = t.fetch(ctx, known.Ref, known); err == nil {
					defer fetched.Archive.Close()
				}
			}
			if err == nil && fetched.Digest != known.Digest {
				err = fault.New(fault.Conflict, "feature_changed", fmt.Sprintf("The Feature %s has changed since it was first used.", quote(ref)), "Try again to use the new one.")
			}
			if err != nil {
				_ = t.seenFeatures().Delete(ref)
				return err
			}
			return fetched.Archive.AddTo(archive, name)
		}
	}
	return known.Spec, nil
}

func (t *Toolchain) closeArchives() {
	for _, archive := range t.archives {
		archive.Close()
	}
}

// lookUp keeps to what a reference meant when it was first seen, so that an unchanged config needs
// neither the network nor a build. A rebuild looks again.
func (t *Toolchain) lookUp(ctx context.Context, ref string) (published, error) {
	known, isKnown, err := t.seenFeatures().Get(ref)
	if err != nil {
		return known, err
	}
	if !isKnown {
		known.Local = features.IsThisMachine(ctx, features.Host(ref))
	}
	if known.Local {
		if granted, err := t.gate.require(ctx, "Fetch the Feature "+quote(ref)+" from a server on your machine"); err != nil || !granted {
			return known, cmp.Or(err, features.ErrSkip)
		}
	}
	stale := !isKnown || t.job.Sandbox.Used
	if stale {
		fresh, err := t.fetch(ctx, ref, published{Local: known.Local, Public: true})
		if err == nil || !isKnown && features.Login(ctx, ref) == (docker.Login{}) {
			return fresh, err
		}
	}
	if known.Public {
		return known, nil
	}
	if usual, err := t.isUsual("feature " + ref); err != nil {
		return known, err
	} else if !usual {
		if granted, err := t.gate.require(ctx, "Fetch the Feature "+quote(ref)+" with your registry login"); err != nil || !granted {
			return known, cmp.Or(err, features.ErrSkip)
		}
	}
	if stale {
		if fresh, err := t.fetch(ctx, ref, known); err == nil || !isKnown {
			return fresh, err
		}
	}
	return known, nil
}

// fetch downloads a Feature in the way that from says.
func (t *Toolchain) fetch(ctx context.Context, ref string, from published) (_ published, err error) {
	var login docker.Login
	how := ""
	if !from.Public {
		login, how = features.Login(ctx, ref), " with your login"
	}
	fmt.Fprintf(t.log(), "Fetching the Feature %s%s\n", plain.Line(ref), how)
	if from.Package, err = features.Fetch(ctx, ref, from.Local, login); err == nil {
		return from, nil
	} else if ctx.Err() != nil {
		return from, ctx.Err()
	}
	return from, fault.New(fault.Unavailable, "feature_fetch_failed", fmt.Sprintf("The Feature %s could not be fetched.", quote(ref)),
		"Check its name and your network. For a private one, run docker login first. Or create the sandbox with --no-devcontainer.").
		WithDetails(fmt.Sprintf("%.300s", plain.Line(err.Error())))
}
