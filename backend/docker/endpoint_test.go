package docker

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"testing"
)

func TestTheEngineIsFoundInTheCLIsOrder(t *testing.T) {
	dir := t.TempDir()
	for name, host := range map[string]string{"current": "unix:///current.sock", "named": "unix:///named.sock", "far": "ssh://me@example.com"} {
		meta := filepath.Join(dir, "contexts", "meta", fmt.Sprintf("%x", sha256.Sum256([]byte(name))))
		_ = os.MkdirAll(meta, 0o700)
		_ = os.WriteFile(filepath.Join(meta, "meta.json"), fmt.Appendf(nil, `{"Endpoints":{"docker":{"Host":%q}}}`, host), 0o600)
	}
	_ = os.WriteFile(filepath.Join(dir, "config.json"), []byte(`{"currentContext":"current"}`), 0o600)
	t.Setenv("DOCKER_CONFIG", dir)
	for _, c := range []struct {
		host, context, want string
		err                 error
	}{
		{want: "unix:///current.sock"},
		{context: "named", want: "unix:///named.sock"},
		{host: "unix:///host.sock", context: "named", want: "unix:///host.sock"},
		{host: "tcp://127.0.0.1:2375", want: "tcp://127.0.0.1:2375"},
		{host: "npipe:////./pipe/docker_engine", want: "npipe:////./pipe/docker_engine"},
		{context: "far", err: ErrRemote},
		{host: "tcp://localhost.example.com:2376", err: ErrRemote},
		{host: "npipe:////server/pipe/docker_engine", err: ErrRemote},
		{context: "deleted", err: errUnknownContext},
	} {
		t.Setenv("DOCKER_HOST", c.host)
		t.Setenv("DOCKER_CONTEXT", c.context)
		if got, err := findEndpoint(); got != c.want || !errors.Is(err, c.err) {
			t.Errorf("%+v: got %q, %v", c, got, err)
		}
	}
}

func TestAnUnusableEngineIsNamed(t *testing.T) {
	socket := filepath.Join(t.TempDir(), "docker.sock")
	if _, err := dial(t.Context(), "unix://"+socket); !errors.Is(err, ErrStopped) {
		t.Errorf("with no socket: %v", err)
	}
	denied := fmt.Errorf("connect: %w", &net.OpError{Op: "dial", Err: os.ErrPermission})
	if err := whyUnreachable(denied, true); !errors.Is(err, ErrDenied) {
		t.Errorf("with no permission: %v", err)
	}
	if err := whyUnreachable(os.ErrNotExist, false); !errors.Is(err, ErrMissing) {
		t.Errorf("with nothing installed: %v", err)
	}
	if err := New("home").explain(errors.New("write /var/lib/docker/x: no space left on device")); !errors.Is(err, ErrDiskFull) {
		t.Errorf("with a full disk: %v", err)
	}
}
