package image

import (
	"archive/tar"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/distribution/reference"

	"pinbox/backend/docker"
	"pinbox/backend/fault"
	"pinbox/backend/hostnet"
	"pinbox/backend/image/dockerfile"
	"pinbox/backend/plain"
)

// CodeBuildFailed is the code of a build that ran and failed.
const CodeBuildFailed = "build_failed"

const (
	dockerfileName = ".pinbox.Dockerfile"
	// docker23 is the first API version whose builder knows here-documents.
	docker23 = "1.42"
)

// Recipe is one build.
type Recipe struct {
	// Name is what a failure calls it, and Remedy what it advises.
	Name, Remedy string
	Dockerfile   *dockerfile.File
	// Parents are the images that were checked for the first of the resolved Dockerfile's Needs.Images.
	Parents []Image
	// Secrets are values to keep out of the log and of a failure.
	Secrets []string
	// Context may be nil.
	Context Contents
	Args    map[string]string
	// Trusted says that Pinbox or the user wrote it, so it may use the host's network to reach a
	// proxy on the host's loopback.
	Trusted bool
	// Options are the build's network and the like.
	Options docker.Build
}

// Contents writes files into a build's context.
type Contents func(*tar.Writer) error

// Join returns the contents of all the parts.
func Join(parts ...Contents) Contents {
	return func(archive *tar.Writer) error {
		for _, part := range parts {
			if part == nil {
				continue
			}
			if err := part(archive); err != nil {
				return err
			}
		}
		return nil
	}
}

// Files are executable files by path.
type Files map[string]string

// Write is the Contents of the files.
func (f Files) Write(archive *tar.Writer) error { return f.write(0o755)(archive) }

func (f Files) write(mode int64) Contents {
	return func(archive *tar.Writer) error {
		for _, path := range slices.Sorted(maps.Keys(f)) {
			if err := archive.WriteHeader(&tar.Header{Name: path, Mode: mode, Size: int64(len(f[path]))}); err != nil {
				return err
			}
			if _, err := io.WriteString(archive, f[path]); err != nil {
				return err
			}
		}
		return nil
	}
}

// Pulled returns an image, pulling it with the user's login if the engine lacks it.
func (b *Builder) Pulled(ctx context.Context, parent dockerfile.Parent, log io.Writer) (Image, error) {
	pulled, ok, err := b.Present(ctx, parent)
	if ok || err != nil {
		return pulled, err
	}
	var login docker.Login
	if named, err := reference.ParseDockerRef(parent.Name); err == nil {
		login = docker.RegistryLogin(ctx, reference.Domain(named))
	}
	return b.Pull(ctx, parent, login, log)
}

// Pull downloads an image and returns it.
func (b *Builder) Pull(ctx context.Context, parent dockerfile.Parent, login docker.Login, log io.Writer) (Image, error) {
	if err := b.engine.Pull(ctx, parent.Name, parent.Platform, login, log); err != nil {
		return Image{}, err
	}
	pulled, _, err := b.Present(ctx, parent)
	return pulled, err
}

// Present returns an image, and whether the engine has it.
func (b *Builder) Present(ctx context.Context, parent dockerfile.Parent) (Image, bool, error) {
	found, ok, err := b.engine.Image(ctx, parent.Name)
	return Image{Image: found, Tag: parent.Name}, ok && (parent.Platform == "" || strings.HasPrefix(parent.Platform, found.Platform)), err
}

// Build builds a recipe whose parent images are present, with the host's proxy but not its password.
func (b *Builder) Build(ctx context.Context, tag string, recipe Recipe, log io.Writer) error {
	fmt.Fprintf(log, "Building %s\n", recipe.Name)
	masked := recipe.masked(log)
	defer masked.Close()
	release, err := b.pin(ctx, tag, recipe)
	defer release()
	if err != nil {
		return err
	}
	heredocs, err := b.fit(ctx, recipe)
	if err != nil {
		return err
	}
	build := recipe.Options
	build.Tag, build.Dockerfile, build.Log, build.Args = tag, dockerfileName, masked, map[string]string{}
	proxy := hostnet.ContainerProxy()
	if proxy.OnLoopback() && recipe.Trusted && build.Network == "" {
		build.Network = "host"
	}
	if !proxy.OnLoopback() || build.Network == "host" {
		for _, setting := range proxy.Env() {
			name, value, _ := strings.Cut(setting, "=")
			build.Args[name] = value
		}
	}
	maps.Copy(build.Args, recipe.Args)

	reader, writer := io.Pipe()
	packed := make(chan error, 1)
	go func() {
		archive := tar.NewWriter(writer)
		err := Join(recipe.Context, heredocs.write(0o644), Files{dockerfileName: recipe.Dockerfile.String()}.Write, (*tar.Writer).Close)(archive)
		writer.CloseWithError(err)
		packed <- err
	}()
	build.Context = reader
	err = b.engine.Build(ctx, build)
	_ = reader.Close()
	if unpacked := <-packed; fault.Code(unpacked) != "" {
		return unpacked
	}
	if failure, ok := errors.AsType[*docker.BuildError](err); ok {
		return buildFailed(recipe, failure)
	}
	return err
}

// pin makes the Dockerfile name its parents by tags that no registry has, until release. With the
// containerd image store, the builder would ask a name's registry again, and might get another image.
func (b *Builder) pin(ctx context.Context, tag string, recipe Recipe) (release func(), err error) {
	var pins []string
	release = func() {
		ctx, cancel := docker.Cleanup(ctx)
		defer cancel()
		for _, pin := range pins {
			_ = b.engine.RemoveImage(ctx, pin) // Prune takes one that is left.
		}
	}
	for i, parent := range recipe.Parents {
		if strings.HasPrefix(parent.Tag, namespace) {
			continue
		}
		pin := sharedPrefix("parent", Digest(tag, i)) + b.engine.HomeID()
		if err := b.engine.TagImage(ctx, parent.ID, pin); err != nil {
			return release, err
		}
		pins = append(pins, pin)
		recipe.Dockerfile.Rename(i, pin)
	}
	return release, nil
}

// masked hides the secrets, also as the builder quotes them.
func (r Recipe) masked(w io.Writer) io.WriteCloser {
	values := slices.Clone(r.Secrets)
	for _, value := range r.Secrets {
		quoted := strconv.Quote(value)
		values = append(values, quoted[1:len(quoted)-1])
	}
	return plain.Masked(w, values)
}

// line returns what the builder said as one line with no secret.
func (r Recipe) line(text string) string {
	var out strings.Builder
	masked := r.masked(&out)
	_, _ = io.WriteString(masked, text)
	_ = masked.Close()
	return plain.Line(out.String())
}

// fit rewrites what an older builder does not know, and returns the files that this adds to the context.
func (b *Builder) fit(ctx context.Context, recipe Recipe) (Files, error) {
	engine, err := b.engine.Identity(ctx)
	if err != nil || !engine.Podman && engine.APIVersion >= docker23 {
		return nil, err
	}
	files, err := recipe.Dockerfile.Downgrade()
	if err != nil {
		return nil, buildFailed(recipe, &docker.BuildError{Reason: err.Error()})
	}
	return files, nil
}

func buildFailed(recipe Recipe, failure *docker.BuildError) error {
	message := fmt.Sprintf("Building %s failed.", plain.Line(recipe.Name))
	if failure.Step != "" {
		message = fmt.Sprintf("Building %s failed at: %.200s", plain.Line(recipe.Name), recipe.line(failure.Step))
	}
	return fault.New(fault.Failed, CodeBuildFailed, message, recipe.Remedy).
		WithDetails(fmt.Sprintf("%.500s", recipe.line(strings.TrimPrefix(failure.Reason, "Error response from daemon: "))))
}
