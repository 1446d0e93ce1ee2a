package lifecycle

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"pinbox/app/api"
	"pinbox/backend/lab/githost"
)

// createAsFresh creates a sandbox and compares its workspace with a clone of it.
func (s *scene) createAsFresh(name string) {
	s.t.Helper()
	s.create(name)
	// Unlike status, diff-files trusts the index, so it lists whatever git would have to read again.
	s.equal(name+" against a fresh checkout", s.Shell(name, `git diff-files --name-only
		git -c advice.detachedHead=false clone -q . /tmp/fresh
		list() { find . -path ./.git -prune -o -printf '%p %y %m %U:%G %l\n' | sort; }
		list > /tmp/ours; (cd /tmp/fresh; list) | diff - /tmp/ours; diff -r --no-dereference -x .git . /tmp/fresh; git status --porcelain`), "")
}

func TestCheckoutOverAnotherCommitEqualsAFreshOne(t *testing.T) {
	inBothModes(t, func(_ *testing.T, s *scene) {
		const state = `git status --porcelain; git for-each-ref; git log --oneline; git ls-files -s; git fsck --no-dangling 2>&1`
		s.repo.Branch(s.commit, "old")
		s.create("old", "--ref", "old")
		s.Shell("old", "echo spoiled > README.md; rm -r docs")

		s.repo.Commit("main", githost.Remove("src/deep"), githost.Remove("docs"), githost.Files{"src/deep": "now a file\n", "new/x.txt": "x\n"},
			githost.Executable("src/a.txt", "a\n"), githost.Symlink("link", "/etc/passwd"))
		s.createAsFresh("reshaped")
		// No file changes but the attributes, which change the bytes of the others.
		s.repo.Commit("main", githost.Files{"src/.gitattributes": "*.txt eol=crlf\n"})
		s.createAsFresh("crlf")
		s.equal("line ending", s.Shell("crlf", "od -An -c src/a.txt"), `a  \r  \n`)

		layered := s.Shell("crlf", state)
		s.leavesNothing()
		s.create("fresh")
		s.equal("git's view", layered, s.Shell("fresh", state))
	})
}

func TestAFileReplacedByOneOfItsSizeAndAgeIsSeen(t *testing.T) {
	inBothModes(t, func(_ *testing.T, s *scene) {
		files := githost.Files{}
		for _, name := range []string{"a", "b", "c", "d"} {
			files["same/"+name] = name
		}
		s.repo.Commit("main", files)
		s.create("one")
		// A second later, so that git no longer reads the files for being as new as its index.
		s.equal("git's status", s.Shell("one", `sleep 1.1; git status --porcelain
			mv same/a same/b; cp -p same/c same/d; git --no-optional-locks status --porcelain | xargs`), "D same/a M same/b M same/d")
		if stat := s.MustPinbox("diff", "one", "--stat"); !strings.Contains(stat, "same/b") || !strings.Contains(stat, "same/d") {
			s.t.Errorf("the diff is %s", stat)
		}
	})
}

func TestAnotherUsersCopyOfANewCommitIsExactAndHoldsOnlyTheChanges(t *testing.T) {
	s := newScene(t).overlaid()
	s.repo.Commit("main", githost.Files{
		"big/file":           strings.Repeat(githost.NewToken(), 100_000),
		".devcontainer.json": fmt.Sprintf(`{"image": %q, "containerUser": "4321"}`, s.Getenv("PINBOX_BASE_IMAGE")),
	})
	// The first two commits are only ever checked out for the base image's user.
	s.create("root", "--no-devcontainer")
	s.repo.Commit("main", githost.Remove("docs"), githost.Files{"src/a.txt": "b\n"})
	s.create("between", "--no-devcontainer")
	s.repo.Commit("main", githost.Remove("src/deep"), githost.Files{"src/deep": "now a file\n", "docs/new\nline": "x\n"}, githost.Symlink("link", "/etc"))
	s.createAsFresh("third")
	s.repo.Commit("main", githost.Remove("link"), githost.Files{"link/passwd": "ours\n"}, githost.Executable("src/a.txt", "c\n"))
	s.createAsFresh("fourth")

	s.equal("the user, and files of others", s.Shell("fourth", "id -u; git fsck --no-dangling 2>&1; find . ! -uid 4321"), "4321")
	entries := decode[[]api.CacheEntry](s, "cache", "ls")
	whole := slices.DeleteFunc(slices.Clone(entries), func(e api.CacheEntry) bool { return e.Bytes < 1<<20 })
	s.equal("snapshots, and those that hold the tree", []int{len(entries), len(whole)}, []int{7, 2})
	s.leavesNothing()
}

func TestAnotherUsersCopyHasFreshIndexesForSubmodulesAndLFS(t *testing.T) {
	s := newScene(t)
	s.repo.Commit("main", githost.Files{".devcontainer.json": fmt.Sprintf(`{"image": %q, "containerUser": "root"}`, s.Getenv("PINBOX_BASE_IMAGE"))})
	repo := s.Host.Repo("acme/library")
	for _, name := range []string{"first", "second"} {
		library := repo.Commit("main", githost.Files{"name": name, "index": "stays"})
		s.repo.Commit("main", githost.LFS("model.bin", name), githost.Submodule("library", "../library", library))
		s.create(name)
		s.equal(name, s.Shell(name, `cat model.bin library/name; for dir in . library; do
			git -C $dir diff-files --name-only; git -C $dir -c filter.lfs.process= -c filter.lfs.clean= -c filter.lfs.required=false status --porcelain; done`), name+name)
	}
}

func TestOnlyTheDifferenceIsStored(t *testing.T) {
	s := newScene(t).overlaid()
	s.repo.Commit("main", githost.Files{"big": strings.Repeat(githost.NewToken(), 100_000)})
	s.create("first")
	s.repo.Commit("main", githost.Files{"README.md": "changed\n"})
	s.repo.AnnotatedTag("v1", "main")
	tagged := s.create("tagged", "--ref", "v1")
	s.equal("commit", tagged.Commit, s.repo.Head("main"))
	s.equal("describe", s.Shell("tagged", "git describe"), "v1")
	entries := decode[[]api.CacheEntry](s, "cache", "ls")
	if len(entries) != 2 || entries[0].Bytes > entries[1].Bytes/10 {
		t.Fatalf("the second checkout is not a small layer: %+v", entries)
	}

	// The first checkout has no sandbox of its own now, but the second lies over it.
	s.MustPinbox("rm", "first")
	s.MustPinbox("cache", "prune")
	s.MustPinbox("stop", "tagged")
	s.equal("after a prune", s.Shell("tagged", "wc -c < big; git status --porcelain"), 100_000*len(githost.NewToken()))
}

func TestACheckoutWithAMatchingMarkerNeedsNoToken(t *testing.T) {
	s := newScene(t).overlaid()
	watch := s.Watch()
	s.create("one")
	s.loseDatabase()
	s.equal("commit", s.create("two").Commit, s.commit)
	s.equal("couriers", len(watch.SentTo(s.Token)), 1)
}

func TestAURLThatARepositoryNamesCannotReachTheHostsLoopback(t *testing.T) {
	s := newScene(t)
	var connections atomic.Int32
	local := httptest.NewUnstartedServer(http.NotFoundHandler())
	local.Config.ConnState = func(net.Conn, http.ConnState) { connections.Add(1) }
	local.StartTLS()
	defer local.Close()
	s.repo.Commit("main", githost.Submodule("lib", local.URL+"/a/lib.git", s.commit))
	s.equal("warnings", len(s.create("one").Warnings), 1)
	s.equal("connections", connections.Load(), 0)
}
