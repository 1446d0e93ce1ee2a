package lifecycle

import (
	"strings"
	"testing"
)

func TestForkEqualsItsSourceAndIsIndependent(t *testing.T) {
	inBothModes(t, func(_ *testing.T, s *scene) {
		s.create("source")
		// Perl's rename is the system call itself; mv would copy where that fails.
		s.Shell("source", `set -e
			perl -e 'rename "src", "was-src" or die; rename "docs", "src" or die'
			mkdir docs; echo again > docs/new; echo edited >> was-src/a.txt; chmod 700 was-src
			rm README.md; mkdir README.md; ln -s /etc/passwd link; echo one > 'odd
name'; ln 'odd
name' hard; sudo touch owned-by-root
			git commit -q --allow-empty -m mine; echo home > ~/file; echo 'echo tool' | sudo tee /usr/local/bin/tool >/dev/null`)
		const rest = "git log --oneline; git status --porcelain; cat ~/file; sh /usr/local/bin/tool; stat -c %h hard"
		tree, others := s.tree("source"), s.Shell("source", rest)

		s.MustPinbox("fork", "source", "--name", "copy")
		s.equal("the fork's pin", s.inspect("copy").Commit, s.commit)
		s.equal("the fork's files", s.tree("copy"), tree)
		s.equal("the fork's git, home and packages", s.Shell("copy", rest), others)
		s.equal("the source after the fork", s.tree("source"), tree)

		s.Shell("source", "rm -rf was-src src ~/file")
		s.MustPinbox("rm", "--force", "source")
		s.MustPinbox("cache", "prune", "--all")
		s.MustPinbox("stop", "copy")
		s.equal("the fork without its source", s.tree("copy"), tree)
		s.refused(0, saying("/usr/local/bin/tool"), "rebuild", "copy")
		s.leavesNothing()
	})
}

func TestRebuildKeepsTheWorkspaceAndHomeAndNamesWhatItDrops(t *testing.T) {
	s := newScene(t)
	s.MustPinbox("repo", "add", s.repo.URL(), "--id", "app")
	s.create("one")
	s.Shell("one", "echo mine > notes; echo home > ~/file; sudo touch /opt/by-hand")
	layer := s.Home + "/layers/app.Dockerfile"
	s.WriteFile(layer, "RUN false\n")
	s.MustPinbox("repo", "edit", "app", "--image-layer-file", "app.Dockerfile")
	s.refused(1, saying("app.Dockerfile"), "rebuild", "one")
	s.equal("after a failed rebuild", s.Shell("one", "ls /opt"), "by-hand")

	s.WriteFile(layer, "RUN touch /opt/from-layer\n")
	if result := s.Pinbox("rebuild", "one"); result.Code != 0 || !strings.Contains(result.Stderr, "/opt/by-hand") {
		t.Fatalf("the rebuild did not name what it drops: %v", result)
	}
	s.equal("after the rebuild", s.Shell("one", "cat notes ~/file; ls /opt"), "mine\nhome\nfrom-layer")
	s.equal("failure", s.inspect("one").Failure, nil)
}
