package lab_test

import (
	"strings"
	"testing"

	"github.com/zalando/go-keyring"

	"pinbox/backend/lab"
)

func reachHost(t *testing.T, w *lab.World, flags ...string) {
	t.Helper()
	args := append(append([]string{"run", "--rm"}, flags...), w.Getenv("PINBOX_BASE_IMAGE"), "curl", "--silent", "--show-error", w.Host.URL())
	// The container has no CA file, so this is as far as it can get.
	if r := w.Run(w.Command("docker", args...)); !strings.Contains(r.Stderr, "SSL certificate problem") {
		t.Errorf("the container did not reach the host: %s", r)
	}
}

func TestOwnEngineRestartsAndFills(t *testing.T) {
	t.Parallel()
	w := lab.New(t, lab.SmallDisk())
	for _, step := range []func() error{w.Engine.Stop, w.Engine.Start, func() error { return w.Engine.LeaveFree(8 << 20) }} {
		if err := step(); err != nil {
			t.Fatal(err)
		}
	}
	reachHost(t, w)
	r := w.Run(w.Command("docker", "run", "--rm", w.Getenv("PINBOX_BASE_IMAGE"), "sh", "-c", "head -c 16M /dev/zero 2>&1 >/big; rm /big"))
	if !strings.Contains(r.Stdout, "No space left") {
		t.Errorf("the disk did not fill: %s", r)
	}
}

func TestPodmanRunsPrivilegedContainers(t *testing.T) {
	t.Parallel()
	reachHost(t, lab.New(t, lab.Podman()), "--privileged")
}

func TestKeyring(t *testing.T) {
	w := lab.New(t)
	w.StartKeyring()
	w.Apply()
	if err := keyring.Set("lab", "name", "value"); err != nil {
		t.Fatal(err)
	}
	if got, err := keyring.Get("lab", "name"); got != "value" {
		t.Errorf("got %q, %v", got, err)
	}
	w.LockKeyring()
	if got, err := keyring.Get("lab", "name"); err == nil {
		t.Errorf("a locked keyring gave %q", got)
	}
}
