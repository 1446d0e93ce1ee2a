package docker

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/distribution/reference"
	"github.com/docker/docker/api/types/image"
	"github.com/docker/docker/api/types/registry"
	"github.com/docker/docker/client"
	"github.com/docker/go-units"

	"pinbox/backend/fault"
	"pinbox/backend/plain"
)

// CodePullFailed is the code of a pull that the engine could not finish.
const CodePullFailed = "image_pull_failed"

const progressEvery = time.Second

// message is one item in the stream of a pull or a build.
type message struct {
	ID, Stream, Status, Error string
	ProgressDetail            struct{ Current, Total int64 }
	Aux                       json.RawMessage
}

// streamError is a failure that arrives inside a stream whose HTTP status was 200.
type streamError string

func (s streamError) Error() string { return string(s) }

func readMessages(stream io.ReadCloser, each func(message)) error {
	defer stream.Close()
	for decoder := json.NewDecoder(stream); ; {
		var m message
		switch err := decoder.Decode(&m); {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		case m.Error != "":
			return streamError(m.Error)
		}
		each(m)
	}
}

// Pull downloads an image with a login to its registry, and writes its progress to log.
func (e *Engine) Pull(ctx context.Context, name, platform string, login Login, log io.Writer) error {
	c, err := e.connect(ctx)
	if err != nil {
		return err
	}
	named, err := reference.ParseDockerRef(name)
	if err != nil {
		return pullFailed(name, err)
	}
	auth, err := registry.EncodeAuthConfig(registry.AuthConfig{
		Username: login.User, Password: login.Password, IdentityToken: login.IdentityToken,
	})
	if err != nil {
		return err
	}
	fmt.Fprintf(log, "Pulling %s\n", name)
	stream, err := c.ImagePull(ctx, named.String(), image.PullOptions{RegistryAuth: auth, Platform: platform})
	if err == nil {
		err = readMessages(stream, pullProgress(log))
	}
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case err == nil || client.IsErrConnectionFailed(err) || fault.IsDiskFull(err.Error()):
		return e.explain(err)
	}
	return pullFailed(name, err)
}

// pullProgress sums the layers' progress into a line a second.
func pullProgress(log io.Writer) func(message) {
	layers := map[string]message{}
	last := time.Now()
	return func(m message) {
		if m.ID == "" || m.ProgressDetail.Total == 0 && m.Status == "Pull complete" {
			fmt.Fprintln(log, cmp.Or(m.ID, "Image")+": "+m.Status)
		}
		if m.Status != "Downloading" {
			return
		}
		layers[m.ID] = m
		if time.Since(last) < progressEvery {
			return
		}
		last = time.Now()
		var current, total int64
		for _, layer := range layers {
			current, total = current+layer.ProgressDetail.Current, total+layer.ProgressDetail.Total
		}
		fmt.Fprintf(log, "Downloaded %s of %s\n", units.HumanSize(float64(current)), units.HumanSize(float64(total)))
	}
}

func pullFailed(name string, err error) error {
	return fault.New(fault.Unavailable, CodePullFailed, fmt.Sprintf("Docker could not pull the image %s.", plain.Line(name)),
		"Check the name and Docker's network and proxy settings. For a private image, run docker login first.").
		WithDetails(plain.Line(ownWords(err)))
}
