package image

import (
	"fmt"
	"strings"
	"testing"

	"pinbox/backend/docker"
	"pinbox/backend/fault"
)

func TestAFailureShowsNoSecret(t *testing.T) {
	const value = `sentinel"value`
	err := buildFailed(Recipe{Secrets: []string{value}}, &docker.BuildError{Step: "RUN login " + value, Reason: fmt.Sprintf("process %q failed", value)})
	if failure := fmt.Sprint(err.Error(), err.(*fault.Error).Details); strings.Contains(failure, "sentinel") || strings.Count(failure, "***") != 2 {
		t.Error(failure)
	}
}
