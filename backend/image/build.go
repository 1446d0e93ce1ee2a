package image

import (
	"archive/tar"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"pinbox/backend/docker"
	"pinbox/backend/fault"
	"pinbox/backend/hostnet"
	"pinbox/backend/plain"
)

// CodeBuildFailed is the code of a build that ran and failed.
const CodeBuildFailed = "build_failed"

const dockerfileName = ".pinbox.Dockerfile"

// Recipe is one build.
type Recipe struct {
	// Name is what a failure calls it, and Remedy what it advises.
	Name, Remedy string
	Dockerfile   string
	// Context may be nil.
	Context Contents
	Args    map[string]string
	// Trusted says that Pinbox or the user wrote it, so it may use the host's network to reach a
	// proxy on the host's loopback.
	Trusted bool
	// Options are the build's target, network and the like.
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
func (f Files) Write(archive *tar.Writer) error {
	for _, path := range slices.Sorted(maps.Keys(f)) {
		if err := archive.WriteHeader(&tar.Header{Name: path, Mode: 0o755, Size: int64(len(f[path]))}); err != nil {
			return err
		}
		if _, err := io.WriteString(archive, f[path]); err != nil {
			return err
		}
	}
	return nil
}

// Pulled returns an image, pulling it if the engine lacks it.
func (b *Builder) Pulled(ctx context.Context, name string, log io.Writer) (docker.Image, error) {
	if found, ok, err := b.engine.Image(ctx, name); ok || err != nil {
		return found, err
	}
	if err := b.engine.Pull(ctx, name, log); err != nil {
		return docker.Image{}, err
	}
	found, _, err := b.engine.Image(ctx, name)
	return found, err
}

// Build builds a recipe whose parent images are present, with the host's proxy but not its password.
func (b *Builder) Build(ctx context.Context, tag string, recipe Recipe, log io.Writer) error {
	fmt.Fprintf(log, "Building %s\n", recipe.Name)
	build := recipe.Options
	build.Tag, build.Dockerfile, build.Log, build.Args = tag, dockerfileName, log, map[string]string{}
	proxy := hostnet.HostProxy()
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
		err := Join(recipe.Context, Files{dockerfileName: recipe.Dockerfile}.Write, (*tar.Writer).Close)(archive)
		writer.CloseWithError(err)
		packed <- err
	}()
	build.Context = reader
	err := b.engine.Build(ctx, build)
	_ = reader.Close()
	if unpacked := <-packed; fault.Code(unpacked) != "" {
		return unpacked
	}
	if failure, ok := errors.AsType[*docker.BuildError](err); ok {
		return buildFailed(recipe, failure)
	}
	return err
}

func buildFailed(recipe Recipe, failure *docker.BuildError) error {
	message := fmt.Sprintf("Building %s failed.", plain.Line(recipe.Name))
	if failure.Step != "" {
		message = fmt.Sprintf("Building %s failed at: %.200s", plain.Line(recipe.Name), plain.Line(failure.Step))
	}
	return fault.New(fault.Failed, CodeBuildFailed, message, recipe.Remedy).
		WithDetails(fmt.Sprintf("%.500s", plain.Line(strings.TrimPrefix(failure.Reason, "Error response from daemon: "))))
}
