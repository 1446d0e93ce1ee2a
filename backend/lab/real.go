package lab

import (
	"os"
	"strings"

	"pinbox/backend/lab/githost"
)

// Real makes a world outside the lab, with the user's own engine, network and
// gh login to host. Only PINBOX_HOME is its own, and it has no Network or Host.
func Real(t githost.T, host string) *World {
	t.Helper()
	w := newFolders(t)
	w.env = map[string]string{}
	for _, entry := range os.Environ() {
		name, value, _ := strings.Cut(entry, "=")
		w.Setenv(name, value)
	}
	w.Setenv("PINBOX_HOME", w.Home)
	w.Setenv("DOCKER_HOST", w.Docker("context", "inspect", "--format", "{{.Endpoints.docker.Host}}"))
	w.Token = w.Must("gh", "auth", "token", "--hostname", host)
	t.Cleanup(func() { RemoveDockerObjects(w.Label) })
	return w
}
