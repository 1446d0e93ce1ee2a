package docker

import (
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
