package docker

import (
	"fmt"
	"strings"
	"testing"

	"github.com/docker/docker/api/types/container"

	"pinbox/backend/fault"
)

func TestFlagsAreSplitAsPeopleWriteThem(t *testing.T) {
	got := fmt.Sprint(SplitFlags([]string{"--privileged", "stray", "-e", "A=b c", "-vx:/y", "--net host", "--cap-add=ALL", "--unknown", "--rm=false", "-p"}))
	if want := "[--privileged=true --=stray --env=A=b c --volume=x:/y --network=host --cap-add=ALL --unknown= --rm=false --publish=]"; got != want {
		t.Errorf("got %s\nwant %s", got, want)
	}
}

func TestRunArgsKeepTheUsersLimits(t *testing.T) {
	config, host := &container.Config{}, &container.HostConfig{NetworkMode: NoNetwork, CapDrop: []string{"NET_RAW"}}
	host.Memory = 1
	if err := applyRunArgs([]string{"--network=host", "--memory=8g", "--cpus=2", "--cap-add=NET_RAW", "--publish=8080:80"}, config, host); err != nil {
		t.Fatal(err)
	}
	if got, want := fmt.Sprintln(host.NetworkMode, host.Memory, host.NanoCPUs, host.CapDrop, host.PortBindings), "none 1 2000000000 [] map[80/tcp:[{127.0.0.1 8080}]]\n"; got != want {
		t.Errorf("got %swant %s", got, want)
	}
	if err := applyRunArgs([]string{"--shm-size=private"}, config, host); fault.Code(err) != "bad_run_args" || strings.Contains(err.Error(), "private") {
		t.Errorf("a bad value gave %v", err)
	}
}
