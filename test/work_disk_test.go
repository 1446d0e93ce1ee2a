//go:build soak

package test

import (
	"fmt"
	"strings"
	"testing"

	"pinbox/backend/lab"
)

// Each round has more room than the last, so the disk fills at a later step: as a container starts,
// in the commit, and in the courier.
func TestPushSurvivesAFullDisk(t *testing.T) {
	t.Parallel()
	s := newPushScene(t, lab.SmallDisk())
	s.MustPinbox("create", "acme/app", "--name", "box")
	leave := func(bytes int64) {
		if err := s.Engine.LeaveFree(bytes); err != nil {
			t.Fatal(err)
		}
	}
	const state = `cksum round logo.bin large*; find .git -name '*.lock' -o -name 'tmp_*' -o -path '*/lfs/tmp/*'`
	committed := 0
	for _, kibibytes := range []int64{0, 120, 300, 1000, 3000, 3500, 5000, 7000} {
		push := s.edit()
		s.Shell("box", fmt.Sprintf("echo '*.lfs filter=lfs -text' >>.gitattributes; head -c 2M /dev/urandom >large; head -c 2M /dev/urandom >large%d.lfs", s.round))
		if s.round%2 == 0 { // So many files are committed as a pack.
			s.Shell("box", "for i in $(seq 100); do cat round >many$i; done")
		}
		before, head := s.Shell("box", state), s.Shell("box", "git rev-parse HEAD")
		leave(kibibytes << 10)
		result := s.Pinbox(push...)
		leave(1 << 30)
		if result.Code != 5 || !strings.Contains(result.Stderr, "full") {
			t.Errorf("with %d KiB free:\n%s", kibibytes, result)
		}
		if after := s.Shell("box", state); after != before {
			t.Errorf("with %d KiB free, the workspace went from\n%s\nto\n%s", kibibytes, before, after)
		}
		if s.Shell("box", "git rev-parse HEAD") != head {
			committed++
		}
		s.finish(t, push)
	}
	if committed == 0 || committed == s.round {
		t.Errorf("%d of %d pushes met the full disk after their commit, so a step was not tried", committed, s.round)
	}
	s.expect(t, 0, "", "rm", "box")
	s.expect(t, 0, "", "cache", "prune", "--all")
	if left := s.DockerObjects(); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}
