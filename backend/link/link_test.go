package link

import (
	"errors"
	"net/url"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"pinbox/backend/source"
)

const commit = "0123456789abcdef0123456789abcdef01234567"

func page(address string) string { return "pinbox://open?url=" + url.QueryEscape(address) }

var good = []struct{ link, repo, ref string }{
	{"pinbox://open?repo=acme/app", "ghe.test/acme/app", ""},
	{"pinbox://open?repo=acme/app&ref=a/b", "ghe.test/acme/app", "a/b"},
	{"PINBOX://open/?ref=v1.0+build&repo=acme%2Fapp.git\n", "ghe.test/acme/app", "v1.0+build"},
	{"pinbox://open?repo=github.com/acme/app/&ref=refs/pull/3/head", "acme/app", "refs/pull/3/head"},
	{"pinbox://open?repo=acme/app&workflow=spike&hook=x&privileged=1&profile=p&name=n", "ghe.test/acme/app", ""},
	{"pinbox://open?url=https://github.com/acme/app/pull/3", "acme/app", "refs/pull/3/head"},
	{page("https://github.com/acme/app/pull/3/files?w=1#diff-1"), "acme/app", "refs/pull/3/head"},
	{page("https://github.com/acme/app/commit/" + commit), "acme/app", commit},
	{page("https://github.com/acme/app/tree/caf%C3%A9/dir"), "acme/app", "café/dir"},
	{page("https://github.com/acme/app/blob/main/read%20me.md"), "acme/app", "main/read me.md"},
	{page("https://github.com/acme/app/tree/main") + "&ref=v2", "acme/app", "v2"},
}

var bad = []string{
	"", "pinbox:", "pinbox://open", "pinbox://open?ref=main", "pinbox://create?repo=a/b", "pinbox://open/x?repo=a/b",
	"https://open?repo=a/b", "--version", "pinbox://u@open?repo=a/b", "pinbox://open?repo=%zz",
	"pinbox://open?repo=profile", "pinbox://open?repo=../b", "pinbox://open?repo=/etc/app", "pinbox://open?repo=~/a/b",
	"pinbox://open?repo=a/b&repo=c/d", "pinbox://open?repo=a/b&url=https://github.com/c/d", "pinbox://open?repo=a/b&ref=x&ref=y",
	"pinbox://open?repo=a/b&ref=a..b", "pinbox://open?repo=a/b&ref=a%0Ab", "pinbox://open?repo=a/b&ref=a%E2%80%AEb",
	page("file:///home/me/app"), page(`\\server\share`), page("./app"), page("git@github.com:a/b.git"), page("ext::sh"),
	page("https://me:secret@github.com/a/b"), page("https://github.com@other.test/a/b"), page("https://github.com/a/b/tree/a%E2%80%AEb"),
	"pinbox://open?repo=a/b&x=" + strings.Repeat("x", MaxLength),
}

func TestGoodLinks(t *testing.T) {
	for _, c := range good {
		target, err := Parse(c.link, "ghe.test")
		if err != nil || target.Spec.Repo.String() != c.repo || target.Spec.Ref != c.ref {
			t.Errorf("%q: got %+v, %v; want %s at %q", c.link, target, err, c.repo, c.ref)
		}
	}
}

func TestBadLinks(t *testing.T) {
	for _, text := range bad {
		if target, err := Parse(text, "ghe.test"); !errors.Is(err, ErrInvalid) {
			t.Errorf("%.80q: got %+v, %v", text, target, err)
		}
	}
}

func TestAQueryInThePageIsDropped(t *testing.T) {
	target, err := Parse(page("https://github.com/acme/app?token=secret")+"&other=secret", "github.com")
	if err != nil || strings.Contains(target.String(), "secret") {
		t.Fatalf("got %s, %v", target, err)
	}
}

func TestACopiedLinkMeansTheSameCommitOnAnyMachine(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pin := source.Pin{Ref: "refs/heads/main", Commit: rapid.StringMatching(`[0-9a-f]{40}`).Draw(t, "commit"), Repo: source.Repo{
			Host: rapid.SampledFrom([]string{"github.com", "git", "git.test:8443", "[2001:db8::1]"}).Draw(t, "host"),
			Path: rapid.StringMatching(`[A-Za-z][a-z0-9-]{0,9}/[a-z_.+-]{0,5}[A-Z0-9]`).Draw(t, "path"),
		}}
		text, _ := To(pin)
		target, err := Parse(text, "other.test")
		if err != nil || target.Spec.Repo != pin.Repo || target.Spec.Ref != pin.Commit {
			t.Fatalf("%s: got %+v, %v", text, target, err)
		}
	})
	if text, err := To(source.Pin{Repo: source.Repo{Path: "/home/me/app"}, Commit: commit}); err == nil {
		t.Errorf("a local clone has the link %s", text)
	}
}

func FuzzParse(f *testing.F) {
	for _, c := range good {
		f.Add(c.link)
	}
	for _, text := range bad {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		target, err := Parse(text, "github.com")
		if err != nil {
			return
		}
		if target.Spec.Repo.IsLocal() || target.Spec.HadCredential || !strings.HasPrefix(target.Source, "https://") {
			t.Fatalf("%q reaches %+v", text, target)
		}
		// Another launch hands the link over in this form.
		if handed := target.String(); len(handed) <= MaxLength {
			if again, err := Parse(handed, "github.com"); err != nil || again != target {
				t.Fatalf("%q is %+v, and then %+v, %v", text, target, again, err)
			}
		}
	})
}
