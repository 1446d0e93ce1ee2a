package devcontainer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"pinbox/backend/devcontainer/features"
	"pinbox/backend/image"
	"pinbox/backend/image/dockerfile"
)

type feature = features.Feature[loaded]

// loaded is what installing a Feature takes, besides its options.
type loaded struct {
	metadata Metadata
	// files writes the Feature into a build's context under this name: a folder, or a tar file.
	files func(name string) image.Contents
}

func (t *Toolchain) wantedFeatures() features.Wanted {
	wanted := features.Wanted{}
	for _, ref := range slices.Sorted(maps.Keys(t.config.Features)) {
		given := t.config.Features[ref]
		wanted[ref] = features.Options{}
		for _, name := range slices.Sorted(maps.Keys(given)) {
			wanted[ref][name] = features.Text(t.forBuild(string(given[name])))
		}
	}
	return wanted
}

func (t *Toolchain) resolveFeatures(ctx context.Context) ([]*feature, error) {
	if len(t.config.Features) == 0 {
		return nil, nil
	}
	locked, err := t.readLockfile(ctx)
	if err != nil {
		return nil, err
	}
	all, err := features.Resolve(t.wantedFeatures(), t.config.InstallOrder, func(f *feature) error {
		return t.loadFeature(ctx, f, cmp.Or(locked[f.Ref], f.Ref))
	})
	if why, ok := errors.AsType[features.OrderError](err); ok {
		return nil, unusableError(why)
	}
	for _, f := range all {
		metadata := f.Loaded.metadata
		// A Feature's variables go into the image, where they can extend PATH.
		metadata.ContainerEnv = nil
		t.added = append(t.added, metadata)
	}
	return all, err
}

// readLockfile returns the exact reference of each Feature that the config's lock file pins.
func (t *Toolchain) readLockfile(ctx context.Context) (map[string]string, error) {
	name := strings.TrimSuffix(t.path, ".json") + "-lock.json"
	content, err := t.files.file(ctx, name)
	if err != nil || len(strings.TrimSpace(string(content))) == 0 {
		return nil, err
	}
	var pinned map[string]struct{ Resolved string }
	if err := decode(content, map[string]any{"features": &pinned}); err != nil {
		return nil, unusable("of a fault in %s, at %v", name, err)
	}
	locked := map[string]string{}
	for ref, pin := range pinned {
		locked[features.Canonical(ref)] = pin.Resolved
	}
	return locked, nil
}

func (t *Toolchain) loadFeature(ctx context.Context, f *feature, ref string) error {
	load := t.loadPublished
	if features.IsLocal(ref) {
		load = t.loadLocal
	}
	spec, err := load(ctx, f, ref)
	if err != nil {
		return err
	}
	f.Loaded.metadata.Origin = "Feature " + quote(f.Ref)
	properties := f.Loaded.metadata.properties()
	maps.Copy(properties, map[string]any{
		"options": &f.Spec.Options, "dependsOn": &f.Spec.DependsOn, "installsAfter": &f.Spec.InstallsAfter, "legacyIds": &f.Spec.LegacyIDs,
	})
	for _, name := range []string{"containerUser", "remoteUser", "remoteEnv", "overrideCommand", "userEnvProbe", "forwardPorts"} {
		delete(properties, name)
	}
	if err := decode(spec, properties); err != nil && len(spec) > 0 {
		return unusable("of a fault in the Feature %s, at %v", quote(f.Ref), err)
	}
	return nil
}

func (t *Toolchain) loadLocal(ctx context.Context, f *feature, ref string) ([]byte, error) {
	dir, err := t.locate(ref)
	if err != nil {
		return nil, err
	}
	spec, err := t.files.file(ctx, path.Join(dir, features.SpecFile))
	if err != nil {
		return nil, err
	}
	if spec == nil {
		return nil, unusable("the Feature %s has no %s", quote(ref), features.SpecFile)
	}
	files := selection{Dir: dir, Sources: []string{"."}}
	f.Loaded.files = func(name string) image.Contents { return t.files.contents(ctx, files, f.Digest, name+"/") }
	f.Digest, err = t.files.digest(ctx, files)
	return spec, err
}

// A Dockerfile's ENV expands $NAME, as a Feature expects.
var envEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", " ", "\r", " ")

// featureSteps returns the Dockerfile instructions that install the Features, the scripts that those
// run, and the Features' files. The options are in the scripts, because an instruction is shown in
// the log and in the image's history.
func (t *Toolchain) featureSteps(all []*feature, containerUser, remoteUser string) (string, image.Files, image.Contents) {
	scripts := image.Files{}
	var steps strings.Builder
	var files []image.Contents
	for i, f := range all {
		for _, setting := range settings(f.Loaded.metadata.ContainerEnv, t.forBuild) {
			name, value, _ := strings.Cut(setting, "=")
			fmt.Fprintf(&steps, "ENV %s=\"%s\"\n", name, envEscaper.Replace(value))
		}
		// ADD copies a folder and unpacks a tar file.
		name := fmt.Sprintf("feature-%d", i)
		command := append([]string{"/bin/sh", "/.pinbox/install-feature", f.Ref, containerUser, remoteUser}, f.Env()...)
		script := "pinbox-" + name + ".sh"
		scripts[script] = "exec " + shellescape.QuoteCommand(command) + "\n"
		fmt.Fprintf(&steps, "ADD %s %s /.pinbox/feature/\nRUN %s\n", name, script, dockerfile.List("/bin/sh", "/.pinbox/feature/"+script, f.Ref))
		files = append(files, f.Loaded.files(name))
	}
	return steps.String(), scripts, image.Join(files...)
}
