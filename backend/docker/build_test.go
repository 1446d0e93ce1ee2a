package docker

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"pinbox/backend/fault"
)

func TestAnEngineThatTakesNoContextIsNamedAsTheCause(t *testing.T) {
	for reason, want := range map[string]string{
		`failed to read downloaded context: failed to load cache key: Get "http://build-context-jovj6": dial tcp: no such host`: "builder_too_old",
		"failed to read downloaded context: failed to load cache key: invalid response status 403":                              "builder_too_old",
		"failed to load cache key: invalid response status 403":                                                                 "",
	} {
		if got := fault.Code(buildFailed("", reason)); got != want {
			t.Errorf("%s gave the code %q", reason, got)
		}
	}
}

// The lab's Docker has no containerd image store, so a server gives the two replies that matter.
func TestAnEngineThatCannotBuildIsKnownBeforeABuild(t *testing.T) {
	const containerd, classic = `["driver-type", "io.containerd.snapshotter.v1"]`, `["Supports d_type", "true"]`
	for _, c := range []struct{ api, status, want string }{{"1.47", containerd, "builder_too_old"}, {"1.48", containerd, ""}, {"1.47", classic, ""}} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Api-Version", c.api)
			fmt.Fprintf(w, `{"DriverStatus": [%s]}`, c.status)
		}))
		t.Cleanup(server.Close)
		t.Setenv("DOCKER_HOST", "tcp://"+server.Listener.Addr().String())
		if err := New("test").CheckBuilder(t.Context()); fault.Code(err) != c.want {
			t.Errorf("%+v: %v", c, err)
		}
	}
}
