package resolve

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pinbox/backend/box"
	"pinbox/backend/credential"
	"pinbox/backend/fault"
	"pinbox/backend/github"
	"pinbox/backend/lab"
	"pinbox/backend/lab/githost"
	"pinbox/backend/secret"
	"pinbox/backend/source"
)

func resolveText(t *testing.T, r Resolver, text, ref string) (source.Pin, error) {
	t.Helper()
	spec, err := source.Parse(text, github.DefaultHost())
	if err == nil {
		spec, err = spec.WithRef(ref)
	}
	if err != nil {
		t.Fatal(err)
	}
	return r.Resolve(t.Context(), spec)
}

func wantFault(t *testing.T, err error, code string, says ...string) {
	t.Helper()
	if fault.Code(err) != code {
		t.Fatalf("got %q (%v), want %s", fault.Code(err), err, code)
	}
	for _, text := range says {
		if !strings.Contains(fmt.Sprint(err, fault.From(err).Details), text) {
			t.Errorf("%q does not say %q", err, text)
		}
	}
}

func TestEveryKindOfRef(t *testing.T) {
	w := lab.New(t)
	w.Apply()
	repo := w.Host.Repo("acme/app", githost.DefaultBranch("trunk"))
	root := repo.Commit("trunk", githost.Files{"a": "root"})
	old := repo.Commit("trunk", githost.Files{"a": "old"})
	at := map[string]string{"trunk": repo.Commit("trunk", githost.Files{"a": "new"})}
	for _, name := range []string{"main", "a/main", "a/b/c", "a@b", "v1", "beef", "#1"} {
		at[name] = repo.Commit(name, githost.Files{"name": name})
	}
	repo.Tag("v1", old)
	repo.AnnotatedTag("v2", old)
	repo.OpenPull(githost.Pull{Head: "a@b", Number: 3})
	tagObject := strings.TrimSpace(repo.Git("rev-parse", "refs/tags/v2"))

	for _, c := range []struct{ text, ref, wantRef, wantCommit string }{
		{"acme/app", "", "refs/heads/trunk", at["trunk"]},
		{"ACME/App.git", "main", "refs/heads/main", at["main"]},
		{"acme/app", "origin/a/main", "refs/heads/a/main", at["a/main"]},
		{"acme/app", "beef", "refs/heads/beef", at["beef"]},
		{"acme/app", "#1", "refs/heads/#1", at["#1"]},
		{"acme/app", "#3", "refs/pull/3/head", at["a@b"]},
		{"acme/app", "refs/tags/v1", "refs/tags/v1", old},
		{"acme/app", "v2", "refs/tags/v2", old},
		{"acme/app", strings.ToUpper(old), "", old},
		{"acme/app", tagObject, "", old},
		{"acme/app", root[:9], "", root},
		{repo.WebURL() + "/tree/a/b/c/dir/file", "", "refs/heads/a/b/c", at["a/b/c"]},
		{repo.WebURL() + "/tree/a%40b", "", "refs/heads/a@b", at["a@b"]},
		{repo.WebURL() + "/blob/" + old + "/a", "", "", old},
		{repo.WebURL() + "/pull/3/files", "", "refs/pull/3/head", at["a@b"]},
	} {
		if pin, err := resolveText(t, Resolver{}, c.text, c.ref); err != nil || pin.Ref != c.wantRef || pin.Commit != c.wantCommit {
			t.Errorf("%s %s = %+v, %v; want %s %s", c.text, c.ref, pin, err, c.wantRef, c.wantCommit)
		}
	}

	w.Host.Repo("acme/empty")
	for _, c := range []struct{ text, ref, code, says string }{
		{"acme/app", "v1", "ref_ambiguous", "refs/heads/v1 or refs/tags/v1"},
		{"acme/app", "b/c", "ref_not_found", "no branch or tag b/c"},
		{"acme/app", "Main", "ref_not_found", "there is main"},
		{"acme/app", "refs/pull/3/merge", "merge_ref_gone", "refs/pull/3/head"},
		{"acme/app", "0123abc", "ref_not_found", "full id"},
		{"acme/empty", "", "repo_empty", "no commits"},
		{"acme/absent", "", "repo_not_found", "acme/absent"},
	} {
		_, err := resolveText(t, Resolver{}, c.text, c.ref)
		wantFault(t, err, c.code, c.says)
	}

	t.Run("on a host with the old protocol", func(t *testing.T) {
		defer w.Host.Intercept(func(next http.Handler) http.Handler {
			return http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
				r.Header.Del("Git-Protocol")
				next.ServeHTTP(out, r)
			})
		})()
		for ref, want := range map[string]source.Pin{"": {Ref: "refs/heads/trunk", Commit: at["trunk"]}, "v2": {Ref: "refs/tags/v2", Commit: old}} {
			if pin, err := resolveText(t, Resolver{}, "acme/app", ref); err != nil || pin.Ref != want.Ref || pin.Commit != want.Commit {
				t.Errorf("%q = %+v, %v", ref, pin, err)
			}
		}
	})
}

// spy puts a program first on PATH that logs its arguments and runs the real one.
func spy(t *testing.T, name string) (calls func() []string) {
	t.Helper()
	dir := t.TempDir()
	actual, _ := exec.LookPath(name)
	script := fmt.Sprintf("#!/bin/sh\necho \"$*\" >>%s/log\nexec %s \"$@\"\n", dir, actual)
	if err := os.WriteFile(filepath.Join(dir, name), []byte(script), 0o755); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", dir+":"+os.Getenv("PATH"))
	return func() []string {
		log, _ := os.ReadFile(filepath.Join(dir, "log"))
		return slices.DeleteFunc(strings.Split(string(log), "\n"), func(line string) bool {
			return line == "" || line == "http-backend" // The lab's own.
		})
	}
}

func TestOneGitAndOneGHWhateverTheUsersConfiguration(t *testing.T) {
	w := lab.New(t)
	repo := w.Host.Repo("acme/app")
	commit := repo.Commit("main", githost.Files{"a": "b"})
	store := filepath.Join(w.Dir, "stored")
	hostile := fmt.Sprintf("[url \"https://127.0.0.1:1/\"]\ninsteadOf = https://\n[credential]\nhelper = store --file %s\n", store)
	w.WriteFile(filepath.Join(w.UserHome, ".gitconfig"), hostile)
	w.Must("git", "init", "-q")
	w.WriteFile(".git/config", hostile)
	w.Setenv("GIT_TRACE_CURL", store)
	w.Apply()
	t.Chdir(w.Dir)
	git, gh := spy(t, "git"), spy(t, "gh")

	if pin, err := resolveText(t, Resolver{}, "acme/app", "main"); err != nil || pin.Commit != commit {
		t.Fatal(pin, err)
	}
	want := "-c credential.helper= -c http.followRedirects=false -c http.lowSpeedLimit=1 -c http.lowSpeedTime=30" +
		` -c credential.` + w.Host.URL() + `.helper=!f() { test "$1" = get && exec "$PINBOX_GH" auth git-credential get; }; f` +
		" -c http.proactiveAuth=basic -c http.sslCAInfo=" + w.CAFile + " -c http.sslCAPath=/nonexistent remote-https " + repo.URL()
	if got := git(); !slices.Equal(got, []string{want}) {
		t.Errorf("git ran as %q\nwant %q", got, want)
	}
	if got := gh(); !slices.Equal(got, []string{"auth git-credential get"}) {
		t.Errorf("gh ran as %q", got)
	}
	if _, err := os.Stat(store); err == nil {
		t.Error("git stored or traced the credential")
	}
}

func TestFailuresHaveTheirOwnWords(t *testing.T) {
	w := lab.New(t, lab.Proxied("pass/word"))
	w.Apply()
	w.Host.Repo("acme/app").Commit("main", githost.Files{"a": "b"})
	intercept := func(front githost.Middleware) func(*testing.T) {
		return func(t *testing.T) { t.Cleanup(w.Host.Intercept(front)) }
	}
	for code, arrange := range map[string]func(*testing.T){
		"":              func(t *testing.T) { t.Setenv("GIT_SSL_CAINFO", "/etc/ssl/certs/ca-certificates.crt") }, // SSL_CERT_FILE still counts.
		"gh_missing":    func(t *testing.T) { t.Setenv("GH_PATH", "/no/gh") },
		"gh_signed_out": func(t *testing.T) { t.Setenv("GH_CONFIG_DIR", t.TempDir()) },
		"token_rejected": func(t *testing.T) {
			w.Host.Revoke(w.Token)
			t.Cleanup(func() { w.Host.Accept(w.Token) })
		},
		"ca_untrusted": func(t *testing.T) {
			t.Setenv("GIT_SSL_CAINFO", "")
			t.Setenv("SSL_CERT_FILE", "")
			t.Setenv("GIT_SSL_NO_VERIFY", "1")
		},
		"proxy_failed": func(t *testing.T) { t.Setenv("HTTPS_PROXY", strings.Replace(w.Proxy.URL, "word", "wrong", 1)) },
		"sso_needed":   intercept(githost.RequireSSO("acme")),
		"rate_limited": intercept(githost.Respond(func(out http.ResponseWriter, _ *http.Request) { out.WriteHeader(http.StatusTooManyRequests) })),
		"host_failed": intercept(githost.Respond(func(out http.ResponseWriter, _ *http.Request) {
			http.Error(out, "echo "+w.Token, http.StatusBadGateway)
		})),
		"connection_lost": intercept(githost.OnPath("app.git/git-upload-pack", githost.Cut(20))),
	} {
		t.Run(code, func(t *testing.T) {
			arrange(t)
			_, err := resolveText(t, Resolver{}, "acme/app", "")
			wantFault(t, err, code)
			if err != nil && (strings.Contains(fmt.Sprintf("%#v", err), w.Token) || !strings.HasPrefix(err.Error(), string(source.Resolution))) {
				t.Errorf("the fault is %#v", err)
			}
		})
	}

	t.Run("cancelled while the host is silent", func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer w.Host.Intercept(githost.Stall(cancel))()
		_, err := Resolver{}.Resolve(ctx, source.Spec{Repo: source.Repo{Host: w.Host.Name, Path: "acme/app"}})
		wantFault(t, fault.From(err), "cancelled")
	})
}

func TestRenamesAreFollowedOnOneHostOnly(t *testing.T) {
	w := lab.New(t)
	w.Apply()
	other := w.AddHost("")
	commit := w.Host.Repo("acme/new").Commit("main", githost.Files{"a": "b"})
	w.Host.Intercept(githost.Redirect("/acme/old.git", w.Host.URL()+"/acme/new.git"))
	w.Host.Intercept(githost.Redirect("/acme/away.git", other.URL()+"/acme/away.git"))

	if pin, err := resolveText(t, Resolver{}, "acme/old", ""); err != nil || pin.Repo.Path != "acme/new" || pin.Commit != commit {
		t.Errorf("got %+v, %v", pin, err)
	}
	_, err := resolveText(t, Resolver{}, "acme/away", "")
	wantFault(t, err, "repo_moved", other.URL()+"/acme/away.git")
	if seen := other.Requests(); len(seen) > 0 {
		t.Errorf("the other host was asked: %+v", seen)
	}
}

func TestOtherHostsGetOnlyTheirOwnCredential(t *testing.T) {
	w := lab.New(t)
	w.Setenv("GH_ENTERPRISE_TOKEN", w.Token)
	w.Apply()
	other := w.AddHost("")
	const token = "a b\n\"$(x)\\:é"
	other.Accept(token)
	public, private := other.Repo("o/public", githost.Public()), other.Repo("o/private")
	public.Commit("main", githost.Files{"a": "b"})
	commit := private.Commit("main", githost.Files{"a": "b"})
	holding := func(value string) Resolver {
		return Resolver{Credentials: credential.Source{
			Rows: func(source.Repo) ([]box.HostCredential, error) {
				return []box.HostCredential{{Host: other.Name, Secret: "s"}}, nil
			},
			Secret: func(string) secret.Lender {
				return func(_ context.Context, use func(secret.Token) error) error { return secret.Lend([]byte(value), use) }
			},
		}}
	}

	if _, err := resolveText(t, Resolver{}, public.URL(), ""); err != nil {
		t.Error(err)
	}
	_, err := resolveText(t, Resolver{}, private.URL(), "")
	wantFault(t, err, "credential_needed")
	if pin, err := resolveText(t, holding(token), private.URL(), commit[:8]); err != nil || pin.Commit != commit {
		t.Error(pin, err)
	}
	if seen := other.TokensSeen(); !slices.Equal(seen, []string{token}) {
		t.Errorf("the host saw %q", seen)
	}
	_, err = resolveText(t, holding("wrong"), private.URL(), "")
	wantFault(t, err, "credential_rejected")
}

func TestLocalClone(t *testing.T) {
	w := lab.New(t)
	w.Setenv("GH_PATH", "/no/gh")
	w.Apply()
	_, err := resolveText(t, Resolver{}, w.Dir, "")
	wantFault(t, err, "not_a_clone")
	w.Must("git", "init", "-q", "-b", "work")
	_, err = resolveText(t, Resolver{}, w.Dir, "")
	wantFault(t, err, "repo_empty")

	w.WriteFile("dir/a", "b")
	w.Must("sh", "-c", "git add . && git commit -qm one && git tag -a v1 -m v1")
	commit := strings.TrimSpace(w.Must("git", "rev-parse", "HEAD"))
	for ref, want := range map[string]string{"": "refs/heads/work", "v1": "refs/tags/v1", commit[:7]: ""} {
		pin, err := resolveText(t, Resolver{}, filepath.Join(w.Dir, "dir"), ref)
		if err != nil || pin != (source.Pin{Repo: source.Repo{Path: w.Dir}, Ref: want, Commit: commit}) {
			t.Errorf("%q = %+v, %v", ref, pin, err)
		}
	}
	clone := source.Repo{Path: w.Dir}
	clean := HasUncommitted(t.Context(), clone)
	w.WriteFile("new", "")
	if clean || !HasUncommitted(t.Context(), clone) {
		t.Error("an untracked file is not told from a clean tree")
	}
}

func FuzzListing(f *testing.F) {
	f.Add(packet(strings.Repeat("a", 40)+" HEAD symref-target:refs/heads/m peeled:"+strings.Repeat("b", 40)) + "0000")
	f.Fuzz(func(t *testing.T, stream string) {
		var refs listing
		_ = readPackets(strings.NewReader(stream), refs.addLine)
		pin, _ := refs.choose(source.Spec{}, [][]string{{head}})
		if pin.Commit != "" && !source.IsCommit(pin.Commit) || pin.Ref != "" && source.CheckRef(pin.Ref) != nil {
			t.Fatalf("%q gave %+v", stream, pin)
		}
	})
}
