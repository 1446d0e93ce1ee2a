// Package docker is the only code that talks to a Docker engine. It labels all that it creates
// with the installation's id, and lists only what has that label.
package docker

import (
	"context"
	"errors"
	"io"
	"maps"
	"os"
	"strconv"
	"strings"
	"sync"
	"time"

	cerrdefs "github.com/containerd/errdefs"
	"github.com/docker/docker/api/types/filters"
	"github.com/docker/docker/client"

	"pinbox/backend/fault"
)

// The labels on Pinbox's containers, volumes and networks.
const (
	LabelHome    = "pinbox.home"
	LabelRole    = "pinbox.role"
	LabelSandbox = "pinbox.sandbox"
	// LabelPID marks a temporary object with the process that must remove it.
	LabelPID = "pinbox.pid"
)

const (
	pingTimeout    = 10 * time.Second
	cleanupTimeout = 2 * time.Minute
)

// Engine is the local Docker engine. It connects on first use and never remembers a failure.
type Engine struct {
	homeID string

	mu      sync.Mutex
	current *connection
}

type connection struct {
	*client.Client
	endpoint string
	podman   bool
	buildKit bool
}

// New returns the engine for the installation with this id.
func New(homeID string) *Engine { return &Engine{homeID: homeID} }

// HomeID is the installation's id.
func (e *Engine) HomeID() string { return e.homeID }

// Name returns the name of one of this installation's objects.
func (e *Engine) Name(parts ...string) string {
	return "pinbox-" + e.homeID + "-" + strings.Join(parts, "-")
}

// Identity tells engines apart.
type Identity struct {
	// Endpoint is the socket, with links followed.
	Endpoint   string
	APIVersion string
	Podman     bool
	// BuildKit says that the engine advertises it as its default builder.
	BuildKit bool
}

// Identity connects and says which engine answered.
func (e *Engine) Identity(ctx context.Context) (Identity, error) {
	c, err := e.connect(ctx)
	if err != nil {
		return Identity{}, err
	}
	return Identity{Endpoint: c.endpoint, APIVersion: c.ClientVersion(), Podman: c.podman, BuildKit: c.buildKit}, nil
}

// Version returns the engine's own version. Unlike Identity, it always asks the engine.
func (e *Engine) Version(ctx context.Context) (string, error) {
	c, err := e.connect(ctx)
	if err != nil {
		return "", err
	}
	version, err := c.ServerVersion(ctx)
	return version.Version, e.explain(err)
}

// connect looks the endpoint up each time, so that a running window follows `docker context use`.
func (e *Engine) connect(ctx context.Context) (*connection, error) {
	endpoint, err := findEndpoint()
	if err != nil {
		return nil, err
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.current != nil && e.current.endpoint == endpoint {
		return e.current, nil
	}
	c, err := dial(ctx, endpoint)
	if err != nil {
		return nil, err
	}
	e.current = c
	return c, nil
}

// explain turns the client's error into a fault.
func (e *Engine) explain(err error) error {
	switch {
	case err == nil || errors.Is(err, context.Canceled) || fault.Code(err) != "":
		return err
	case client.IsErrConnectionFailed(err) || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
		e.mu.Lock()
		e.current = nil
		e.mu.Unlock()
		return ErrStopped
	case fault.IsDiskFull(err.Error()):
		return ErrDiskFull
	}
	refusal := fault.New(fault.Failed, "docker_failed",
		"Docker refused: "+ownWords(err), "Check the engine and try again.")
	if cerrdefs.IsNotFound(err) {
		refusal.Code = CodeNotFound
	} else if cerrdefs.IsConflict(err) {
		refusal.Code = CodeConflict
	}
	return refusal.WithCommand("pinbox doctor")
}

func ownWords(err error) string {
	return strings.TrimPrefix(err.Error(), "Error response from daemon: ")
}

// explainRemoval is explain for which "already gone" is success.
func (e *Engine) explainRemoval(err error) error {
	if cerrdefs.IsNotFound(err) {
		return nil
	}
	return e.explain(err)
}

func (e *Engine) labels(own map[string]string) map[string]string {
	all := map[string]string{LabelHome: e.homeID}
	maps.Copy(all, own)
	return all
}

func (e *Engine) owns(labels map[string]string) bool { return labels[LabelHome] == e.homeID }

// ours filters a list by this installation's label and the given "name=value" labels.
func (e *Engine) ours(labels ...string) filters.Args {
	args := filters.NewArgs(filters.Arg("label", LabelHome+"="+e.homeID))
	for _, label := range labels {
		args.Add("label", label)
	}
	return args
}

// Temporary returns the labels of an object that must not outlive this process.
func Temporary(role string) map[string]string {
	return map[string]string{LabelRole: role, LabelPID: strconv.Itoa(os.Getpid())}
}

// Cleanup returns a context for undoing work after ctx may have been cancelled.
func Cleanup(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.WithoutCancel(ctx), cleanupTimeout)
}
