package sources

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"pinbox/backend/lab"
	"pinbox/backend/lab/githost"
)

// refuse turns a credential down, and repeats it.
func refuse(w http.ResponseWriter, r *http.Request) {
	_, token, _ := r.BasicAuth()
	w.Header().Set("WWW-Authenticate", `Basic realm="lab"`)
	w.Header().Set("Content-Type", "application/vnd.git-lfs+json")
	http.Error(w, `{"message": "refused `+token+`"}`, http.StatusUnauthorized)
}

func TestHistoryTagsAndSkippedLFS(t *testing.T) {
	t.Parallel()
	w := lab.New(t)
	app := w.Host.Repo("acme/app")
	for _, text := range []string{"1", "2", "3"} {
		app.Commit("main", githost.Files{"a": text})
	}
	app.AnnotatedTag("v1", app.Commit("main", githost.LFS("here", "bytes\n"), githost.LFS("lost", "gone")))
	app.DropLFS("gone")

	wantWarnings(t, create(t, w, "tag", "acme/app", "--ref", "v1"), map[string][]string{"": {"pointers: lost."}})
	wantOutput(t, w, "tag", "git rev-list --count HEAD; git describe; cat here", "1\nv1\nbytes")
	w.MustPinbox("repo", "add", app.URL(), "--skip-lfs")
	wantWarnings(t, create(t, w, "two", "acme/app", "--depth", "2"), nil)
	wantOutput(t, w, "two", "git rev-list --count HEAD; head -c 7 here", "2\nversion")
	create(t, w, "all", "acme/app", "--full-history")
	wantOutput(t, w, "all", "git rev-list --count HEAD; git rev-parse --is-shallow-repository", "4\nfalse")
}

func TestAnotherHostBehindAProxyWithAPassword(t *testing.T) {
	t.Parallel()
	password := githost.NewToken()
	w := lab.New(t, lab.Proxied(password))
	w.Setenv("GIT_SSL_CAINFO", "") // The company's CA is in SSL_CERT_FILE alone.
	w.StartKeyring()
	watcher := w.Watch()
	forge := w.AddHost("git.example.test")
	// It speaks only the old protocol, and so serves no commit that a ref does not name.
	forge.Intercept(func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
			r.Header.Del("Git-Protocol")
			next.ServeHTTP(out, r)
		})
	})
	lib, libAt := library(forge, "team/lib")
	lib.Commit("main", githost.Files{"name": "later"})
	lib.Git("config", "uploadpack.allowAnySHA1InWant", "false")
	app := forge.Repo("group/app")
	app.Commit("main", githost.LFS("big", "bytes\n"), githost.Submodule("lib", lib.URL(), libAt))
	w.Setenv("GH_PATH", "/no/gh")

	pasted := w.Pinbox("create", "https://me:"+forge.Token+"@git.example.test/group/app.git")
	if pasted.Code != 4 || !strings.Contains(pasted.Stderr, "--submodule-credential git.example.test=SECRET") {
		t.Errorf("with no credential: %s", pasted)
	}
	setSecret(t, w, "forge", forge.Token)
	w.MustPinbox("repo", "add", app.URL(), "--submodule-credential", "git.example.test=forge")
	wantWarnings(t, create(t, w, "box", "git@git.example.test:group/app.git"), nil)
	wantOutput(t, w, "box", "cat big lib/name", "bytes\nteam/lib")
	if !slices.Contains(w.Proxy.Tunnels(), "git.example.test:443") {
		t.Errorf("the proxy saw %q", w.Proxy.Tunnels())
	}
	wantTokens(t, forge, "/", forge.Token)
	watcher.AssertHidden(password, pasted.Stdout, pasted.Stderr)
	watcher.AssertHidden(forge.Token, pasted.Stdout, pasted.Stderr)
}

func TestLocalClone(t *testing.T) {
	t.Parallel()
	w := lab.New(t)
	lib := w.Host.Repo("acme/lib")
	app := w.Host.Repo("acme/app")
	app.Commit("main", githost.Files{"a": "one\n"}, githost.LFS("big", "app bytes\n"),
		githost.Submodule("lib", "../lib.git", lib.Commit("main", githost.LFS("big", "lib bytes\n"))))
	w.Must("git", "lfs", "install", "--skip-repo")
	w.Must("sh", "-ec", `git -c 'credential.helper=!gh auth git-credential' clone -q --recurse-submodules "$1" 'my app'; cd 'my app'
		git tag -a v1 -m v1; echo two >a; git commit -qam two; echo dirty >a; echo secret >untracked; git config core.autocrlf true`, "sh", app.URL())
	w.Setenv("GH_PATH", "/no/gh")
	w.Host.ClearRequests()

	result := w.Pinbox("create", "my app", "--name", "head")
	if result.Code != 0 || !strings.Contains(result.Stderr, "uncommitted") {
		t.Fatal(result)
	}
	wantOutput(t, w, "head", "cat a big lib/big; ls; git status --porcelain; git rev-list --count HEAD", "two\napp bytes\nlib bytes\na\nbig\nlib\n1")
	create(t, w, "tag", "./my app", "--ref", "v1")
	wantOutput(t, w, "tag", "cat a lib/big; git describe", "one\nlib bytes\nv1")
	if seen := w.Host.Requests(); len(seen) > 0 {
		t.Errorf("the network was used: %+v", seen)
	}
}

func TestALocalCloneWithSHA256(t *testing.T) {
	t.Parallel()
	w := lab.New(t)
	w.Must("git", "lfs", "install", "--skip-repo")
	commit := strings.TrimSpace(w.Must("sh", "-ec", `git init -q -b main --object-format=sha256 app; cd app; git lfs track big >/dev/null
		echo one >a; echo bytes >big; git add .; git commit -qm one; git rev-parse HEAD`))
	wantWarnings(t, create(t, w, "box", "./app"), nil)
	wantOutput(t, w, "box", "git rev-parse HEAD; cat a big; git status --porcelain; echo two >a", commit+"\none\nbytes")
	if diff := w.MustPinbox("diff", "box"); !strings.Contains(diff, "+two") {
		t.Errorf("the diff is:\n%s", diff)
	}
	w.MustPinbox("export", "box")

	// The clone has lost the content, and there is no host to ask.
	w.Must("sh", "-ec", "cd app; echo other >big; git commit -qam two; git show HEAD:big >big; git add big; rm -r .git/lfs/objects")
	wantWarnings(t, create(t, w, "lost", "./app"), map[string][]string{"": {"pointers: big.", "git lfs fetch"}})
}

func TestAPointerLeftBehindIsNeverSilentOrCached(t *testing.T) {
	t.Parallel()
	w := lab.New(t)
	watcher := w.Watch()
	// A pointer is as long as this content, and the name has a character that git's prompt encodes.
	content, app := strings.Repeat("x", 128), w.Host.Repo("acme/c++")
	app.Commit("main", githost.LFS("big", content), githost.LFS("unwanted", "other"), githost.Files{".lfsconfig": "[lfs]\nfetchexclude = unwanted\n"})
	// To git-lfs, an object with no download is no failure.
	mend := w.Host.Intercept(githost.OnPath("/objects/batch", githost.Respond(func(out http.ResponseWriter, _ *http.Request) {
		out.Header().Set("Content-Type", "application/vnd.git-lfs+json")
		fmt.Fprintf(out, `{"objects": [{"oid": "%x", "size": %d}]}`, sha256.Sum256([]byte(content)), len(content))
	})))
	var containers atomic.Int32
	watcher.Before(func(r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "/containers/create") {
			containers.Add(1)
		}
	})
	var made []int32
	for _, name := range []string{"one", "two", "three"} {
		wantWarnings(t, create(t, w, name, "acme/c++"), map[string][]string{"": {"pointers: big."}})
		made = append(made, containers.Swap(0))
	}
	if made[2] > made[1] {
		t.Errorf("each create takes more containers than the last: %v", made)
	}
	mend()
	wantWarnings(t, create(t, w, "whole", "acme/c++"), nil)
	wantOutput(t, w, "whole", "head -c 7 unwanted; cat big", "version"+content)
}
