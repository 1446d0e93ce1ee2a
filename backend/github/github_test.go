package github

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"pinbox/backend/fault"
	"pinbox/backend/lab"
	"pinbox/backend/lab/githost"
	"pinbox/backend/secret"
	"pinbox/backend/source"
)

func listAll(t *testing.T, only ...int) (pages map[int]Page, repos []Repository, err error) {
	pages = map[int]Page{}
	err = Repositories(t.Context(), "github.com", only, func(page Page, items []Repository) {
		if len(pages) == 0 && only == nil && page.Page != 1 {
			t.Errorf("page %d came first", page.Page)
		}
		pages[page.Page], repos = page, append(repos, items...)
	})
	return pages, repos, err
}

func status(code int, header ...string) githost.Middleware {
	return githost.Respond(func(w http.ResponseWriter, r *http.Request) {
		if header != nil {
			w.Header().Set(header[0], header[1])
		}
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(code)
		fmt.Fprintf(w, `{"message": %q}`, r.Header.Get("Authorization"))
	})
}

// once lets front answer one request.
func once(front githost.Middleware) githost.Middleware {
	var used atomic.Bool
	return func(next http.Handler) http.Handler {
		if used.Swap(true) {
			return next
		}
		return front(next)
	}
}

func TestRepositories(t *testing.T) {
	w := lab.New(t, lab.Named("github.com"))
	w.Apply()
	for i := range 247 {
		w.Host.Repo(fmt.Sprint("acme/r", i), githost.Updated(time.Now().Add(-time.Hour)))
	}
	w.Host.Repo("acme/open", githost.Public(), githost.Updated(time.Now().Add(-time.Minute)), githost.Description("a\x1b[2Jb\u202e"))
	w.Host.Repo("acme/inner", githost.Internal(), githost.Updated(time.Now()), githost.DefaultBranch("trunk"))

	pages, repos, err := listAll(t)
	if err != nil || len(repos) != 249 || len(pages) != 3 || pages[1].Pages != 3 {
		t.Fatalf("%d repositories on %v, %v", len(repos), pages, err)
	}
	got := fmt.Sprintln(repos[0].Name, repos[0].Visibility, repos[0].DefaultBranch, repos[1].Visibility, repos[2].Visibility)
	if got != "acme/inner internal trunk public private\n" || strings.ContainsAny(repos[1].Description, "\x1b\u202e") {
		t.Errorf("got %s%q", got, repos[1].Description)
	}
	if first := w.Host.Requests()[0]; first.Host != "api.github.com" ||
		first.Query != "affiliation=owner,collaborator,organization_member&sort=updated&direction=desc&per_page=100&page=1" {
		t.Errorf("asked %s for %s", first.Host, first.Query)
	}

	t.Run("the first page is shown after one request", func(t *testing.T) {
		w.Host.ClearRequests()
		var asked []int
		err := Repositories(t.Context(), "github.com", nil, func(Page, []Repository) { asked = append(asked, len(w.Host.Requests())) })
		if err != nil || len(asked) != 3 || asked[0] != 1 || asked[2] != 3 {
			t.Errorf("the pages came after %v requests, %v", asked, err)
		}
	})
	t.Run("a failed page spares the rest and can be asked for again", func(t *testing.T) {
		mend := w.Host.Intercept(githost.OnPath("&page=2", status(http.StatusBadGateway)))
		pages, repos, err := listAll(t)
		if mend(); err != nil || len(repos) != 149 || pages[2].Failure == nil {
			t.Fatalf("%d repositories on %v, %v", len(repos), pages, err)
		}
		if pages, repos, _ = listAll(t, 2); len(repos) != 100 || len(pages) != 1 {
			t.Errorf("%d repositories on %v", len(repos), pages)
		}
	})
	t.Run("a passing failure and a short rate limit are waited out", func(t *testing.T) {
		defer w.Host.Intercept(githost.OnPath("&page=2", once(githost.Cut(100))))()
		defer w.Host.Intercept(githost.OnPath("&page=3", once(status(http.StatusForbidden, "Retry-After", "0"))))()
		if _, repos, err := listAll(t); err != nil || len(repos) != 249 {
			t.Errorf("%d repositories, %v", len(repos), err)
		}
	})
	t.Run("a spent quota is not asked again", func(t *testing.T) {
		defer w.Host.Intercept(githost.RateLimit(time.Now().Add(time.Hour)))()
		w.Host.ClearRequests()
		if _, _, err := listAll(t); !source.RateLimited.In(err) || len(w.Host.Requests()) != 1 {
			t.Errorf("%v after %d requests", err, len(w.Host.Requests()))
		}
	})
	t.Run("an organisation behind SSO marks the list incomplete", func(t *testing.T) {
		defer w.Host.Intercept(func(next http.Handler) http.Handler {
			return http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
				out.Header().Set("X-GitHub-SSO", "partial-results; organizations=21955855")
				next.ServeHTTP(out, r)
			})
		})()
		if pages, repos, _ := listAll(t); len(repos) != 249 || pages[1].Notice == nil || pages[1].Notice.Command == "" {
			t.Errorf("%d repositories on %v", len(repos), pages)
		}
	})

	other := w.AddHost("uploads.github.com")
	for problem, front := range map[source.Problem]githost.Middleware{
		source.TokenRejected: status(http.StatusUnauthorized),
		source.SSONeeded:     status(http.StatusForbidden, "X-GitHub-SSO", "required; url=https://github.com/orgs/acme/sso"),
		source.AccessDenied:  status(http.StatusForbidden),
		source.RepoMoved:     status(http.StatusMovedPermanently, "Location", other.URL()),
	} {
		remove := w.Host.Intercept(front)
		_, _, err := listAll(t)
		if remove(); !problem.In(err) || strings.Contains(fmt.Sprintf("%#v", fault.From(err)), w.Token) {
			t.Errorf("got %#v, want %s", err, problem)
		}
	}
	if len(other.Requests()) > 0 {
		t.Error("a redirect to another host was followed")
	}
}

func TestTokenLending(t *testing.T) {
	w := lab.New(t)
	w.Apply()
	var lent []byte
	borrow := func(host string) (token string, err error) {
		err = Lender(source.Checkout, source.Repo{Host: host})(t.Context(), func(borrowed secret.Token) error {
			lent, token = borrowed.Bytes(), string(borrowed.Bytes())
			return nil
		})
		return token, err
	}
	if token, err := borrow(w.Host.Name); token != w.Token || strings.Trim(string(lent), "\x00") != "" {
		t.Errorf("borrowed %q, %v, and left %q", token, err, lent)
	}
	w.SignIn(w.Host.Name, "")
	w.SignIn("second.test", "fresh")
	if _, err := borrow(w.Host.Name); !source.GHSignedOut.In(err) {
		t.Errorf("signed out: %v", err)
	}
	if token, err := borrow("second.test"); token != "fresh" || !slices.Equal(Hosts(), []string{w.Host.Name, "second.test"}) {
		t.Errorf("after signing in: %q, %v, %v", token, err, Hosts())
	}

	t.Setenv("GH_ENTERPRISE_TOKEN", "for anyone")
	t.Setenv("GH_TOKEN", "for anyone")
	for _, stranger := range []string{"stranger.test", "stranger.ghe.com"} {
		if token, err := borrow(stranger); !source.GHSignedOut.In(err) {
			t.Errorf("%s got %q", stranger, token)
		}
	}

	echo := filepath.Join(t.TempDir(), "gh")
	if err := os.WriteFile(echo, []byte("#!/bin/sh\necho \"$*\"\necho noise >&2\n"), 0o755); err != nil {
		t.Fatal(err)
	}
	t.Setenv("GH_PATH", echo)
	if args, _ := borrow("second.test"); args != "auth token --hostname second.test" {
		t.Errorf("gh ran as %q", args)
	}
	t.Setenv("GH_PATH", echo+"-gone")
	if _, err := borrow("second.test"); !source.GHMissing.In(err) {
		t.Errorf("with no gh: %v", err)
	}
}

func TestBranchesAndPulls(t *testing.T) {
	w := lab.New(t, lab.Named("acme.ghe.com"))
	w.Apply()
	hosted := w.Host.Repo("acme/app", githost.DefaultBranch("trunk"))
	repo := source.Repo{Host: w.Host.Name, Path: "acme/app"}
	base := hosted.Commit("trunk", githost.Files{"a": "1"})
	head := hosted.Commit("fix/#1", githost.Files{"a": "2"})
	tip := hosted.Commit("trunk", githost.Files{"b": "1"})
	for i := range 100 {
		w.WriteFile(filepath.Join(hosted.Dir(), "refs/heads", fmt.Sprint("b", i)), base+"\n")
	}

	var branches []Branch
	err := Branches(t.Context(), repo, nil, func(_ Page, items []Branch) { branches = append(branches, items...) })
	if err != nil || len(branches) != 102 || slices.IndexFunc(branches, func(b Branch) bool { return b.Default }) != 101 {
		t.Errorf("%d branches, %v", len(branches), err)
	}

	wanted := NewPull{Title: "Fix", Head: "fix/#1", Draft: true, Reviewers: []string{"@hubot", githost.Login, "acme/core"}}
	opened, err := OpenPull(t.Context(), repo, wanted)
	if err != nil || opened.URL != hosted.WebURL()+"/pull/1" || opened.Base != "trunk" || !slices.Equal(hosted.Pulls()[0].Reviewers, []string{"hubot", "core"}) {
		t.Fatalf("opened %+v, %v: %+v", opened, err, hosted.Pulls())
	}
	if again, err := OpenPull(t.Context(), repo, wanted); err != nil || !again.Existed || again.Number != 1 {
		t.Errorf("opened again: %+v, %v", again, err)
	}
	if _, err := OpenPull(t.Context(), repo, NewPull{Title: "Nothing", Head: "b1"}); fault.Code(err) != "pull_empty" {
		t.Errorf("with no commits: %v", err)
	}

	var pulls []Pull
	if err := Pulls(t.Context(), repo, nil, func(_ Page, items []Pull) { pulls = items }); err != nil || len(pulls) != 1 || pulls[0].Commit != head || !pulls[0].Draft {
		t.Errorf("listed %+v, %v", pulls, err)
	}
	if mergeBase, err := PullBase(t.Context(), source.Pin{Repo: repo, Ref: "refs/pull/1/head", Commit: head}); err != nil || mergeBase != base {
		t.Errorf("the merge base is %q, %v", mergeBase, err)
	}
	merge := hosted.Git("-c", "user.name=n", "-c", "user.email=e", "commit-tree", "-m", "Merge", "-p", tip, "-p", head, head+"^{tree}")
	hosted.SetRef("refs/heads/trunk", base) // GitHub's base.sha lags so.
	if onto, err := PullBase(t.Context(), source.Pin{Repo: repo, Ref: "refs/pull/1/merge", Commit: merge}); err != nil || onto != tip {
		t.Errorf("the test merge starts from %q, %v", onto, err)
	}
}
