package image

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"pinbox/backend/docker"
	"pinbox/backend/fault"
)

func TestAFailureShowsNoSecret(t *testing.T) {
	const value = `sentinel"value`
	err := buildFailed(Recipe{Secrets: []string{value}}, &docker.BuildError{Step: "RUN login " + value, Reason: fmt.Sprintf("process %q failed", value)})
	failed, _ := errors.AsType[*fault.Error](err)
	if failure := fmt.Sprint(failed.Message, failed.Details); strings.Contains(failure, "sentinel") || strings.Count(failure, "***") != 2 {
		t.Error(failure)
	}
}
