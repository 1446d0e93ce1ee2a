package source

import (
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"pinbox/backend/fault"
)

const id = "0123456789abcdef0123456789abcdef01234567"

func TestParse(t *testing.T) {
	for text, want := range map[string]string{
		"o/r": "ghe.test/o/r", "o/r.git": "ghe.test/o/r", "o/r/": "ghe.test/o/r", "O/R": "ghe.test/o/r",
		" \ufeff\"o/r\"\r\n": "ghe.test/o/r", "gh repo clone o/r": "ghe.test/o/r",
		"o/r#12": "ghe.test/o/r refs/pull/12/head", "o/r@a/b@c": "ghe.test/o/r a/b@c", "o/r/tree/a@b": "ghe.test/o/r a@b…",
		"github.com/o/r": "github.com/o/r", "https://www.github.com/o/r?tab=readme#top": "github.com/o/r",
		"HTTP://GitHub.com/o/r.git/": "github.com/o/r", "git clone https://github.com:443/o/r.git": "github.com/o/r",
		"git@github.com:o/r.git": "github.com/o/r", "github.com:o/r": "github.com/o/r", "git@github.com:1234/r": "github.com/1234/r",
		"ssh://git@ssh.github.com:443/o/r.git": "github.com/o/r", "git://github.com/o/r": "github.com/o/r",
		"https://github.com/o/r/tree/b/dir":                 "github.com/o/r b/dir…",
		"https://github.com/o/r/blob/a%40b/x%20y.go#L3":     "github.com/o/r a@b/x y.go…",
		"https://github.com/o/r/tree/100%":                  "github.com/o/r 100%…",
		"https://github.com/o/r/pull/3/files":               "github.com/o/r refs/pull/3/head",
		"https://github.com/o/r/pull/3/commits/" + id:       "github.com/o/r " + id,
		"https://github.com/o/r/commit/" + id:               "github.com/o/r " + id,
		"https://github.com/o/r/releases/tag/v1":            "github.com/o/r refs/tags/v1",
		"https://github.com/o/r/compare/main...a/b":         "github.com/o/r a/b",
		"https://github.com/o/r/compare/a/b?expand=1":       "github.com/o/r a/b",
		"https://github.com/o/r/compare/v1..v2":             "github.com/o/r v2",
		"https://github.com/o/r/archive/refs/tags/v1.zip":   "github.com/o/r refs/tags/v1…",
		"https://github.com/o/r/releases/download/v1/r.deb": "github.com/o/r refs/tags/v1/r.deb…",
		"https://github.com/o/r/releases/tag/latest":        "github.com/o/r refs/tags/latest",
		"https://github.com/o/r/releases":                   "github.com/o/r",
		"https://github.com/o/r.git#a/b:dir":                "github.com/o/r a/b",
		"git+https://github.com/o/r.git#egg=r":              "github.com/o/r",
		"https://gitlab.com/g/r/-/releases/v1":              "gitlab.com/g/r refs/tags/v1",
		"https://gitlab.com/g/sub/archive/r":                "gitlab.com/g/sub/archive/r",
		"https://github.com/o/r/issues/4":                   "github.com/o/r",
		"https://gitlab.com/g/sub/r.git":                    "gitlab.com/g/sub/r",
		"https://gitlab.com/g/sub/r/-/tree/b":               "gitlab.com/g/sub/r b…",
		"https://gitlab.com/g/r/-/merge_requests/7":         "gitlab.com/g/r refs/merge-requests/7/head",
		"https://gitlab.com/g/a/src/r.git":                  "gitlab.com/g/a/src/r",
		"gitea.test:3000/o/r/src/branch/b/f":                "gitea.test:3000/o/r refs/heads/b/f…",
		"https://gitea.test/o/r/pulls/2":                    "gitea.test/o/r refs/pull/2/head",
		"https://bitbucket.org/o/r/src/b/":                  "bitbucket.org/o/r b…",
		"https://[::1]:8443/r.git":                          "[::1]:8443/r",
	} {
		spec, err := Parse(text, "ghe.test")
		got := strings.TrimSpace(spec.Repo.Key() + " " + spec.Ref)
		if spec.PathFollows {
			got += "…"
		}
		if err != nil || got != want {
			t.Errorf("Parse(%q) = %q, %v; want %q", text, got, err, want)
		}
	}
}

func TestParseNeverKeepsACredential(t *testing.T) {
	for _, text := range []string{
		"https://u:SECRET@host.test/o/r.git", "https://SECRET@host.test/o/r", "u:SECRET@host.test/o/r", "https://u:SE@CRET@host.test/o/r",
		"https://u:SECRET/x@host.test/o/r", "https://SECRET/x@host.test/o/r", "ftp://u:SECRET@host.test/o/r", "https://u:SECRET@/o/r",
		"https://host.test/o/r?access_token=SECRET", "https://u:SECRET#x@host.test/o/r", "https://u:SECRET@host.test/o/r/tree/a..b",
	} {
		spec, err := Parse(text, "github.com")
		shown := spec.Repo.URL() + spec.Ref
		if err != nil {
			shown = err.Error()
		}
		if strings.Contains(strings.ToUpper(shown), "CRET") {
			t.Errorf("Parse(%q) shows %q", text, shown)
		}
	}
	if spec, _ := Parse("https://u:x@host.test/o/r", ""); !spec.HadCredential {
		t.Error("a dropped credential is not reported")
	}
}

func TestParseRefuses(t *testing.T) {
	for text, code := range map[string]string{
		"": "source_invalid", "no-such-word": "source_invalid", "https://github.com/o": "source_invalid", "o/../r": "source_invalid",
		"https://h.test/o/%2e%2e/r": "source_invalid", "https://-h.test/o/r": "source_invalid", "o/r;x": "source_invalid",
		strings.Repeat("a/", MaxLength): "source_invalid", "o/r@a b": "ref_invalid", "https://github.com/o/r/releases/latest": "ref_invalid",
		"ext::sh -c x": "transport_refused", "ftp://h.test/o/r": "transport_refused", "http://h.test:3000/o/r": "transport_refused",
	} {
		if _, err := Parse(text, "github.com"); fault.Code(err) != code {
			t.Errorf("Parse(%.40q) = %v; want %s", text, err, code)
		}
	}
}

func TestParsePaths(t *testing.T) {
	dir, _ := filepath.EvalSymlinks(t.TempDir())
	t.Chdir(dir)
	t.Setenv("HOME", dir)
	clone := filepath.Join(dir, "my app")
	if err := os.Mkdir(clone, 0o755); err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{"my app", "my app/", "./my app", "~/my app", clone, "'" + clone + "'", "file://" + dir + "/my%20app"} {
		if spec, err := Parse(text, "github.com"); err != nil || spec.Repo != (Repo{Path: clone}) {
			t.Errorf("Parse(%q) = %+v, %v", text, spec, err)
		}
	}
}

func TestParseRemote(t *testing.T) {
	parent := Repo{Host: "h.test", Path: "o/r"}
	for text, want := range map[string]string{
		"git@h.test:o/s.git": "https://h.test/o/s.git", "ssh://git@h.test:22/o/s.git": "https://h.test/o/s.git",
		"git+ssh://git@h.test:o/s.git": "https://h.test/o/s.git", "h.test:/o/s.git": "https://h.test/o/s.git",
		"../s": "https://h.test/o/s", "../../p/s.git": "https://h.test/p/s.git", "./s.git": "https://h.test/o/r.git/s.git",
		"https://u:p@github.com/o/s": "https://github.com/o/s.git", "https://dev.azure.com/o/My%20P/_git/s": "https://dev.azure.com/o/My%20P/_git/s",
		"../../../s": "", "/srv/s.git": "", "file:///srv/s": "", "ext::sh -c x": "", "-oProxyCommand=x:o/s": "", "s": "", "": "",
	} {
		repo, err := ParseRemote(text, parent)
		if (err != nil) != (want == "") || err == nil && repo.URL() != want {
			t.Errorf("ParseRemote(%q) = %q, %v; want %q", text, repo.URL(), err, want)
		}
	}
}

func TestParseHost(t *testing.T) {
	for text, want := range map[string]string{
		" GitHub.com ": "github.com", "https://git.test:8443/o/r": "git.test:8443", "git.test:443": "git.test", "git@git.test:o/r": "git.test",
		"10.0.0.1": "10.0.0.1", "": "", "*.test": "", "a b": "", "h.test:0": "", "h.test:x": "", "-h": "",
	} {
		if got, _ := ParseHost(text); got != want {
			t.Errorf("ParseHost(%q) = %q; want %q", text, got, want)
		}
	}
}

func TestRefsAreThoseThatGitAccepts(t *testing.T) {
	pieces := []string{"a", "b", "é", "/", ".", "@", "{", "-", "_", "#", "%", "+", "&", "'", " ", "~", "\\", ".lock"}
	rapid.Check(t, func(t *rapid.T) {
		name := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 5).Draw(t, "name"), "")
		accepted := exec.Command("git", "check-ref-format", "refs/heads/"+name).Run() == nil
		if err := CheckRef(name); (err == nil) != accepted {
			t.Fatalf("CheckRef(%q) = %v, but git accepts it: %v", name, err, accepted)
		}
		page := url.URL{Scheme: "https", Host: "github.com", Path: "/o/r/tree/" + name}
		if spec, err := Parse(page.String(), "github.com"); accepted && (err != nil || spec.Ref != name) {
			t.Fatalf("Parse(%q) = %q, %v", page.String(), spec.Ref, err)
		}
	})
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"o/r#1", "git@h.test:o/r.git", "https://u:p@h.test:8443/o/r/-/tree/b", "../s", "ssh://[::1]:22/r"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var repos []Repo
		if spec, err := Parse(text, "github.com"); err == nil && !spec.Repo.IsLocal() {
			repos = append(repos, spec.Repo)
		}
		if repo, err := ParseRemote(text, Repo{Host: "h.test", Path: "o/r"}); err == nil {
			repos = append(repos, repo)
		}
		for _, repo := range repos {
			address, err := url.Parse(repo.URL())
			if err != nil || address.Host != repo.Host || address.User != nil || address.RawQuery != "" || strings.Contains(address.Path+"/", "/../") {
				t.Fatalf("%q gave the URL %q", text, repo.URL())
			}
			if again, err := ParseRemote(repo.URL(), Repo{}); err != nil || again.URL() != repo.URL() {
				t.Fatalf("%q gave %q, which reads as %q, %v", text, repo.URL(), again.URL(), err)
			}
		}
	})
}
