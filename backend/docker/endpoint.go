package docker

import (
	"bufio"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/docker/docker/api/types/build"
	"github.com/docker/docker/client"

	"pinbox/backend/hostnet"
)

// findEndpoint follows the docker CLI: DOCKER_HOST, DOCKER_CONTEXT, the current context, the default.
func findEndpoint() (string, error) {
	endpoint := os.Getenv("DOCKER_HOST")
	if endpoint == "" {
		var err error
		if endpoint, err = contextEndpoint(); err != nil {
			return "", err
		}
	}
	if socket, ok := strings.CutPrefix(endpoint, "unix://"); ok {
		// Docker Desktop and OrbStack take turns to point the default socket at their own.
		if target, err := filepath.EvalSymlinks(socket); err == nil {
			socket = target
		}
		return "unix://" + socket, nil
	}
	if !isLocal(endpoint) {
		return "", ErrRemote
	}
	return endpoint, nil
}

func isLocal(endpoint string) bool {
	if pipe, ok := strings.CutPrefix(endpoint, "npipe://"); ok {
		return strings.HasPrefix(pipe, "//./")
	}
	parsed, err := url.Parse(endpoint)
	return err == nil && parsed.Scheme == "tcp" && hostnet.IsLoopback(parsed.Hostname())
}

// configDir is the docker CLI's.
func configDir() string {
	userHome, _ := os.UserHomeDir()
	return cmp.Or(os.Getenv("DOCKER_CONFIG"), filepath.Join(userHome, ".docker"))
}

func contextEndpoint() (string, error) {
	dir := configDir()
	var config struct{ CurrentContext string }
	_ = readJSON(filepath.Join(dir, "config.json"), &config) // The CLI too goes on without it.
	name := cmp.Or(os.Getenv("DOCKER_CONTEXT"), config.CurrentContext, "default")
	if name == "default" {
		return client.DefaultDockerHost, nil
	}
	var meta struct {
		Endpoints struct{ Docker struct{ Host string } }
	}
	sum := sha256.Sum256([]byte(name))
	if readJSON(filepath.Join(dir, "contexts", "meta", hex.EncodeToString(sum[:]), "meta.json"), &meta) != nil {
		return "", errUnknownContext
	}
	return meta.Endpoints.Docker.Host, nil
}

func readJSON(path string, into any) error {
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return json.Unmarshal(content, into)
}

func dial(ctx context.Context, endpoint string) (*connection, error) {
	options := []client.Opt{client.WithHost(endpoint), client.WithAPIVersionNegotiation()}
	if strings.HasPrefix(endpoint, "tcp://") {
		options = append([]client.Opt{client.WithTLSClientConfigFromEnv()}, options...)
	}
	api, err := client.NewClientWithOpts(options...)
	if err != nil {
		return nil, errUnknownContext
	}
	limited, cancel := context.WithTimeout(ctx, pingTimeout)
	defer cancel()
	ping, err := api.Ping(limited)
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case err != nil:
		return nil, whyUnreachable(err, installed(endpoint))
	case ping.OSType == "windows":
		return nil, errWindowsContainers
	}
	api.NegotiateAPIVersionPing(ping)
	return &connection{
		Client: api, endpoint: endpoint, podman: isPodman(limited, api), buildKit: ping.BuilderVersion == build.BuilderBuildKit,
	}, nil
}

func whyUnreachable(err error, installed bool) error {
	switch {
	case errors.Is(err, fs.ErrPermission):
		return ErrDenied
	case installed:
		return ErrStopped
	}
	return ErrMissing
}

// isPodman reads a header that the client's Ping drops. Asking for the version is ten times slower.
func isPodman(ctx context.Context, api *client.Client) bool {
	request, err := http.NewRequestWithContext(ctx, http.MethodHead, "http://"+client.DummyHost+"/_ping", nil)
	if err != nil {
		return false
	}
	conn, err := api.Dialer()(ctx)
	if err != nil {
		return false
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	if request.Write(conn) != nil {
		return false
	}
	response, err := http.ReadResponse(bufio.NewReader(conn), request)
	if err != nil {
		return false
	}
	defer response.Body.Close()
	return response.Header.Get("Libpod-Api-Version") != ""
}

// installed tells a stopped engine from one that was never there.
func installed(endpoint string) bool {
	if endpoint != client.DefaultDockerHost {
		return true
	}
	for _, program := range []string{"docker", "podman", "/usr/local/bin/docker", "/opt/homebrew/bin/docker"} {
		if _, err := exec.LookPath(program); err == nil {
			return true
		}
	}
	return false
}
