package docker

import (
	"context"
	"errors"
	"io"
	"regexp"
	"slices"

	"github.com/docker/docker/api/types/build"
	"github.com/docker/docker/api/types/versions"
	"github.com/docker/docker/client"

	"pinbox/backend/fault"
)

// Build describes one image build. It has no session, so the builder can ask this machine for no
// file, secret, agent or login: pull the images that it needs first.
type Build struct {
	// Context is a tar stream, and Dockerfile a path in it.
	Context    io.Reader
	Dockerfile string
	Tag        string
	Args       map[string]string
	// Network is "", NoNetwork or "host".
	Network    string
	ExtraHosts []string
	NoCache    bool
	Log        io.Writer
}

// BuildError is a build that ran and failed.
type BuildError struct {
	// Step is the instruction that failed, if the builder got that far.
	Step   string
	Reason string
}

func (b *BuildError) Error() string { return b.Reason }

var classicStep = regexp.MustCompile(`(?i)^step \d+/\d+ ?: (.*)`)

// Build builds an image: with BuildKit on Docker, and with its own builder on Podman.
func (e *Engine) Build(ctx context.Context, b Build) error {
	c, err := e.connect(ctx)
	if err != nil {
		return err
	}
	options := build.ImageBuildOptions{
		Dockerfile: b.Dockerfile, Tags: []string{b.Tag}, BuildArgs: map[string]*string{},
		NetworkMode: b.Network, ExtraHosts: b.ExtraHosts, NoCache: b.NoCache,
		Remove: true, ForceRemove: true, Version: build.BuilderBuildKit,
	}
	if c.podman {
		options.Version = build.BuilderV1
	}
	for name, value := range b.Args {
		options.BuildArgs[name] = &value
	}
	trace := newTrace(b.Log)
	response, err := c.ImageBuild(ctx, b.Context, options)
	if err == nil {
		err = readMessages(response.Body, func(m message) {
			if step := classicStep.FindStringSubmatch(m.Stream); step != nil {
				trace.failed = step[1]
			}
			_, _ = io.WriteString(b.Log, m.Stream)
			if m.ID == "moby.buildkit.trace" {
				trace.print(m.Aux)
			}
		})
	}
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case err == nil || client.IsErrConnectionFailed(err) || errors.Is(err, io.ErrUnexpectedEOF) || fault.IsDiskFull(err.Error()):
		return e.explain(err)
	}
	return buildFailed(trace.failed, err.Error())
}

// With the containerd image store, an older Docker looks for the uploaded context on the network.
var contextNotTaken = regexp.MustCompile(`^failed to read downloaded context: .*(http://build-context-|invalid response status)`)

var errBuilderTooOld = fault.New(fault.Unavailable, "builder_too_old", "This Docker cannot build Pinbox's images while it uses the containerd image store.",
	"Update to Docker 28 or later, or turn the containerd image store off in Docker's settings.")

// CheckBuilder fails for an engine that is known not to build.
func (e *Engine) CheckBuilder(ctx context.Context) error {
	c, err := e.connect(ctx)
	if err != nil {
		return err
	}
	const docker28 = "1.48"
	if c.podman || versions.GreaterThanOrEqualTo(c.ClientVersion(), docker28) {
		return nil
	}
	info, err := c.Info(ctx)
	if slices.Contains(info.DriverStatus, [2]string{"driver-type", "io.containerd.snapshotter.v1"}) {
		return errBuilderTooOld
	}
	return e.explain(err)
}

func buildFailed(step, reason string) error {
	if contextNotTaken.MatchString(reason) {
		return errBuilderTooOld
	}
	return &BuildError{Step: step, Reason: reason}
}
