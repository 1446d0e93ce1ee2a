package sources

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"pinbox/backend/lab"
	"pinbox/backend/lab/githost"
)

func wantResult(t *testing.T, result lab.Result, code int, says ...string) {
	t.Helper()
	for _, text := range says {
		if result.Code != code || !strings.Contains(result.Stdout+result.Stderr, text) {
			t.Errorf("want exit code %d and %q, got %s", code, text, result)
		}
	}
}

func TestBrowseAndBranches(t *testing.T) {
	t.Parallel()
	w := lab.New(t)
	for i := range 149 {
		w.Host.Repo(fmt.Sprint("acme/r", i), githost.Updated(time.Now().Add(-time.Hour)))
	}
	app := w.Host.Repo("acme/app", githost.DefaultBranch("trunk"), githost.Description("The Shop"), githost.Updated(time.Now()))
	commit := app.Commit("trunk", githost.Files{"a": "b"})

	if lines := strings.Split(w.MustPinbox("browse"), "\n"); len(lines) != 150 || !strings.HasPrefix(lines[0], "acme/app\tprivate\ttrunk\t") {
		t.Errorf("browse printed %d lines, first %q", len(lines), lines[0])
	}
	if found := w.MustPinbox("browse", "shop", "ACME"); strings.Count(found, "acme/") != 1 {
		t.Errorf("a query found %q", found)
	}
	w.Host.Intercept(githost.OnPath("/user/repos", githost.OnPath("&page=2", githost.RateLimit(time.Now().Add(time.Hour)))))
	wantResult(t, w.Pinbox("browse"), 5, "acme/app", "The list is incomplete", "Try again after")

	// More than the API is asked for.
	var refs strings.Builder
	for i := range 3100 {
		fmt.Fprintf(&refs, "%s refs/heads/b%04d\n", commit, i)
	}
	w.WriteFile(filepath.Join(app.Dir(), "packed-refs"), refs.String())
	if lines := strings.Split(w.MustPinbox("branches", "acme/app"), "\n"); len(lines) != 3101 || lines[0] != "trunk\t"+commit+"\tdefault" {
		t.Errorf("branches printed %d lines, first %q", len(lines), lines[0])
	}
	if found := w.MustPinbox("branches", app.WebURL(), "B3099"); found != "b3099\t"+commit {
		t.Errorf("a query found %q", found)
	}
}

func TestDoctor(t *testing.T) {
	t.Parallel()
	w := lab.New(t)
	defer w.Setenv("PATH", w.Getenv("PATH"))
	w.Setenv("PATH", "/nowhere") // Less than a desktop gives.
	wantResult(t, w.Pinbox("doctor"), 0, githost.Login+" on "+w.Host.Name, "ok    Git ", "ok    Docker", "ok    Workspaces")

	defer w.Setenv("DOCKER_HOST", w.Getenv("DOCKER_HOST"))
	w.Host.Revoke(w.Token)
	w.Setenv("DOCKER_HOST", "unix://"+filepath.Join(w.Dir, "no.sock"))
	stub := w.WriteFile("bin/git", "#!/bin/sh\nexit 1\n")
	if err := os.Chmod(stub, 0o755); err != nil {
		t.Fatal(err)
	}
	w.Setenv("PATH", filepath.Dir(stub))
	wantResult(t, w.Pinbox("doctor"), 4, "rejected gh's token", "git is not installed", "FAIL  Docker")
}

func TestEachStageWordsARefusalItsOwnWay(t *testing.T) {
	t.Parallel()
	w := lab.New(t)
	w.Host.Repo("acme/app").Commit("main", githost.Files{"a": "b"})
	stop := w.Host.Intercept(githost.RequireSSO("acme"))
	wantResult(t, w.Pinbox("branches", "acme/app"), 4, "Cannot browse", "single sign-on")
	wantResult(t, w.Pinbox("create", "acme/app"), 4, "Cannot look up the commit", "single sign-on")
	stop()
	wantResult(t, w.Pinbox("create", "acme/app", "--ref", strings.Repeat("1", 40)), 3, "Cannot fetch", "does not have that commit")

	// The resolver's two requests pass, and the courier's is refused.
	passed := make(chan struct{}, 2)
	w.Host.Intercept(func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
			if r.Header.Get("Authorization") != "" {
				select {
				case passed <- struct{}{}:
				default:
					refuse(out, r)
					return
				}
			}
			next.ServeHTTP(out, r)
		})
	})
	result := w.Pinbox("create", "acme/app")
	if wantResult(t, result, 4, "Cannot fetch", "rejected gh's token"); strings.Contains(result.String(), w.Token) {
		t.Errorf("the token was printed: %s", result)
	}
}
