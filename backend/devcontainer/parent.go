package devcontainer

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"pinbox/backend/docker"
	"pinbox/backend/image"
	"pinbox/backend/image/dockerfile"
	"pinbox/backend/stdx"
)

// imageSource is where the parent image comes from, with its variables replaced.
type imageSource struct {
	Image, Dockerfile, Context, Target string
	Args                               map[string]string
	Options                            docker.Build
}

func (t *Toolchain) readSource() imageSource {
	build := t.config.Build
	s := imageSource{
		Image: t.forBuild(t.config.Image), Dockerfile: t.forBuild(build.Dockerfile), Context: t.forBuild(build.Context),
		Target: t.forBuild(build.Target), Args: map[string]string{},
	}
	for _, name := range slices.Sorted(maps.Keys(build.Args)) {
		if value := build.Args[name]; value != nil {
			s.Args[name] = t.forBuild(string(*value))
		}
	}
	for _, flag := range docker.SplitFlags(stdx.Map(build.Options, t.folders.substitute)) {
		if !slices.Contains([]string{"network", "add-host", "no-cache", "build-arg", "target"}, flag.Name) {
			t.ignore("the build option " + quote(flag.String()))
		} else if t.gate.allows("Build with the option " + quote(flag.String())) {
			s.apply(flag.Name, t.lend(flag.Value))
		}
	}
	// These arguments would choose a frontend or another build's cache.
	maps.DeleteFunc(s.Args, func(name, _ string) bool { return strings.HasPrefix(name, "BUILDKIT_") })
	return s
}

func (s *imageSource) apply(option, value string) {
	switch option {
	case "network":
		s.Options.Network = value
	case "add-host":
		s.Options.ExtraHosts = append(s.Options.ExtraHosts, value)
	case "no-cache":
		s.Options.NoCache = true
	case "target":
		s.Target = value
	case "build-arg":
		name, setting, _ := strings.Cut(value, "=")
		s.Args[name] = setting
	}
}

// parentImage pulls or builds the config's image. A config that names none gets the base image.
func (t *Toolchain) parentImage(ctx context.Context) (image.Image, error) {
	switch s := t.readSource(); {
	case s.Dockerfile != "":
		return t.buildDockerfile(ctx, s)
	case s.Image != "":
		return t.pull(ctx, dockerfile.Parent{Name: strings.TrimSpace(s.Image)})
	}
	return t.job.Base, nil
}

// require is for requests without which there is no image.
func (t *Toolchain) require(ctx context.Context, requests ...string) error {
	granted, err := t.gate.require(ctx, requests...)
	if err == nil && !granted {
		return unusable("its image needs something from your machine that was not approved")
	}
	return err
}

// locate returns the path in the checkout of one that the config wrote.
func (t *Toolchain) locate(name string) (string, error) {
	if inside, ok := strings.CutPrefix(name+"/", t.folders.checkout+"/"); ok {
		return inCheckout(".", inside)
	}
	return inCheckout(path.Dir(t.path), name)
}

func (t *Toolchain) readDockerfile(ctx context.Context, s imageSource) (name string, file *dockerfile.File, needs dockerfile.Needs, err error) {
	if name, err = t.locate(s.Dockerfile); err != nil {
		return name, nil, needs, err
	}
	text, err := t.files.file(ctx, name)
	if err != nil {
		return name, nil, needs, err
	}
	if text == nil {
		return name, nil, needs, unusable("its Dockerfile %s does not exist", quote(name))
	}
	if file, err = dockerfile.Parse(string(text)); err == nil {
		needs, err = file.Resolve(s.Target, s.Args)
	}
	if err != nil {
		return name, nil, needs, unusable("of a fault in %s, %v", name, err)
	}
	return name, file, needs, nil
}

func (t *Toolchain) buildDockerfile(ctx context.Context, s imageSource) (image.Image, error) {
	name, file, needs, err := t.readDockerfile(ctx, s)
	if err != nil {
		return image.Image{}, err
	}
	// Without a context, the reference CLI takes the Dockerfile's folder.
	files := selection{Dir: path.Dir(name), Sources: needs.Sources}
	if s.Context != "" {
		if files.Dir, err = t.locate(s.Context); err != nil {
			return image.Image{}, err
		}
	}
	t.compile(t.parent)
	if err := t.require(ctx, stdx.Map(needs.Reaches, func(line string) string { return "Let the engine, from your machine's network, do " + quote(line) })...); err != nil {
		return image.Image{}, err
	}
	if needs.HostNetwork {
		s.Options.Network = "host"
	}
	var parents []image.Image
	var ids []string
	for _, parent := range needs.Images {
		found, err := t.pull(ctx, parent)
		if err != nil {
			return image.Image{}, err
		}
		if parents, ids = append(parents, found), append(ids, found.ID); len(found.OnBuild) > 0 {
			files.Sources = []string{"."}
		}
	}
	for _, ignore := range []string{name + ".dockerignore", path.Join(files.Dir, ".dockerignore")} {
		if files.Ignore == nil && err == nil {
			files.Ignore, err = t.files.file(ctx, ignore)
		}
	}
	if err != nil {
		return image.Image{}, err
	}
	filesDigest, err := t.files.digest(ctx, files)
	if err == nil {
		err = t.settle(ctx)
	}
	if err != nil {
		return image.Image{}, err
	}
	digest := image.Digest(file.String(), s.Args, s.Options, ids, filesDigest)
	return t.ensure(ctx, "devcontainer", digest, func() (image.Recipe, error) {
		// A stranger's build shares a cache with no other. A repository's own builds share one.
		scope := digest
		if t.gate.remembers() {
			scope = image.Digest(t.job.Sandbox.Pin.Repo.Key())
		}
		file.IsolateCaches(scope)
		return image.Recipe{Name: name, Dockerfile: file, Parents: parents, Args: s.Args, Options: s.Options, Context: t.files.contents(ctx, files, filesDigest, "")}, nil
	})
}

// ensure builds something that the repository wrote, with no more network than its sandbox has.
func (t *Toolchain) ensure(ctx context.Context, kind, digest string, prepare func() (image.Recipe, error)) (image.Image, error) {
	offline := t.job.Sandbox.Plan.NoNetwork
	if offline {
		if found, ok, err := t.job.Images.Find(ctx, kind, digest); ok || err != nil {
			return found, err
		}
		// Its steps may have gone on without their downloads, so no sandbox with a network gets it.
		digest = image.Digest(digest, docker.NoNetwork)
	}
	return t.job.Images.Ensure(ctx, kind, digest, func(tag string) error {
		recipe, err := prepare()
		if err != nil {
			return err
		}
		recipe.Remedy, recipe.Secrets = "Read the build log. "+remedy, t.lent
		if offline {
			recipe.Options.Network = docker.NoNetwork
			recipe.Remedy = "The build had no network, like the sandbox. Create one with a network first, which builds the image, or use --no-devcontainer."
		}
		return t.job.Images.Build(ctx, tag, recipe, t.log())
	})
}
