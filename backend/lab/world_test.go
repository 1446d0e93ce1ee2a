package lab_test

import (
	"crypto/rand"
	"os"
	"slices"
	"strings"
	"testing"

	"pinbox/backend/lab"
	"pinbox/backend/lab/githost"
)

func TestGhAndGitReachTheHost(t *testing.T) {
	t.Parallel()
	for name, options := range map[string][]lab.Option{
		"enterprise server": nil,
		"github.com":        {lab.Named("github.com"), lab.Proxied("p@ss word")},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := lab.New(t, options...)
			git := func(args ...string) string {
				return w.Must("git", append([]string{"-c", "credential.helper=!gh auth git-credential"}, args...)...)
			}
			repo := w.Host.Repo("acme/app")
			first := repo.Commit("main", githost.Files{"a b/é.txt": "one"}, githost.LFS("big.bin", "large"))
			repo.Commit("main", githost.Remove("a b"))
			w.Host.Repo("acme/empty")
			w.Host.Repo("other/secret", githost.OnlyFor(githost.NewToken()))

			if got := w.Must("gh", "api", "--paginate", "user/repos?per_page=1&sort=updated", "--jq", ".[].full_name"); got != "acme/empty\nacme/app" {
				t.Errorf("gh lists %q", got)
			}
			if r := w.Run(w.Command("git", "ls-remote", repo.URL())); r.Code == 0 {
				t.Error("a private repository answered without a token")
			}
			git("lfs", "install", "--skip-repo")
			git("init", "--quiet")
			git("remote", "add", "origin", repo.URL())
			git("fetch", "--depth=1", "origin", first)
			git("checkout", "--quiet", "FETCH_HEAD")
			if got := w.Must("cat", "a b/é.txt", "big.bin"); got != "onelarge" {
				t.Errorf("the checkout has %q", got)
			}

			// Git sends more than a megabyte in chunks.
			noise := make([]byte, 2<<20)
			rand.Read(noise)
			w.WriteFile("noise", string(noise))
			w.WriteFile("big.bin", "larger")
			git("add", ".")
			git("commit", "--message", "Add noise")
			git("push", "origin", "HEAD:refs/heads/noise")
			if repo.Head("noise") != git("rev-parse", "HEAD") || !repo.HasLFS("larger") {
				t.Error("the push did not arrive whole")
			}
			if got := w.Host.TokensSeen(); !slices.Equal(got, []string{w.Token}) {
				t.Errorf("the host saw %q", got)
			}
			w.Host.Revoke(w.Token)
			if r := w.Run(w.Command("gh", "api", "user")); !strings.Contains(r.Stderr, "401") {
				t.Errorf("a revoked token: %s", r)
			}
		})
	}
}

func TestContainersReachTheHostAndAreRemoved(t *testing.T) {
	t.Parallel()
	var label string
	t.Run("world", func(t *testing.T) {
		w := lab.New(t)
		label = w.Label
		ca, _ := os.ReadFile(w.CAFile)
		network := w.Docker("network", "create", "--label", w.Label, "--opt", "com.docker.network.bridge.enable_icc=false", rand.Text())
		got := w.Docker("run", "--label", w.Label, "--network", network, "--env", "HTTPS_PROXY", "--env", "CA="+string(ca),
			w.Getenv("PINBOX_BASE_IMAGE"),
			"sh", "-c", `echo "$CA" >/ca; curl -s --cacert /ca "$0"`, w.Host.APIURL()+"/user")
		if !strings.Contains(got, "Requires authentication") {
			t.Errorf("the container got %q", got)
		}
		if objects := w.DockerObjects(); len(objects) != 2 {
			t.Errorf("the world has %q", objects)
		}
	})
	w := lab.New(t)
	if left := w.Docker("ps", "--all", "--quiet", "--filter", "label="+label) + w.Docker("network", "ls", "--quiet", "--filter", "label="+label); left != "" {
		t.Errorf("left behind: %s", left)
	}
}
