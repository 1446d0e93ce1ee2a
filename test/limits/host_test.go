//go:build soak && linux

package limits

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"pinbox/backend/lab"
	"pinbox/backend/lab/githost"
)

// answering runs the CLI while handler stands in for the host's routes that contain path.
func (s *scene) answering(path string, handler http.HandlerFunc, args ...string) lab.Result {
	defer s.Host.Intercept(githost.OnPath(path, githost.Respond(handler)))()
	return s.pinbox(args...)
}

// pages serves a list of n items, each of which is format with its number.
func pages(n int, format string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var page int
		_, _ = fmt.Sscan(r.FormValue("page"), &page)
		w.Header().Set("Link", fmt.Sprintf(`<https://%s/?page=%d>; rel="last"`, r.Host, (n+99)/100))
		var items []string
		for i := (page - 1) * 100; i < min(page*100, n); i++ {
			items = append(items, fmt.Sprintf(format, i+1))
		}
		fmt.Fprintf(w, "[%s]", strings.Join(items, ","))
	}
}

func flood(w http.ResponseWriter, status, n int, before, after string) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = io.Copy(w, io.MultiReader(strings.NewReader(before), io.LimitReader(letters{}, int64(n-len(before)-len(after))), strings.NewReader(after)))
}

func TestWhatGitHubSends(t *testing.T) {
	s := newScene(t)
	s.check([]limit{
		{name: "repositories", at: 80_000, far: 1 << 40, says: "too long", try: func(n int) lab.Result {
			return s.answering("/user/repos", pages(n, `{"full_name": "acme/r%d"}`), "browse")
		}},
		{name: "size of a reply", at: 64 * mib, far: 1 << 40, says: "more than Pinbox reads", try: func(n int) lab.Result {
			return s.answering("/user/repos", func(w http.ResponseWriter, _ *http.Request) { flood(w, http.StatusOK, n, `[{"other": "`, `"}]`) }, "browse")
		}},
		{name: "size of an error", at: 1, past: 1 << 40, says: "error: ", try: func(n int) lab.Result {
			if n == 1 {
				return s.pinbox("browse")
			}
			return s.answering("/user/repos", func(w http.ResponseWriter, _ *http.Request) { flood(w, http.StatusNotFound, n, `{"message": "`, `"}`) }, "browse")
		}},
		{name: "items on a page", at: 1000, far: 20_000_000, says: "more than Pinbox reads", try: func(n int) lab.Result {
			return s.answering("/user/repos", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintf(w, "[%s{}]", strings.Repeat("{},", n-1)) }, "browse")
		}},
		{name: "seconds of a rate limit", at: 10, far: 1 << 23, says: "Try again after", try: func(n int) lab.Result {
			var asked atomic.Bool
			return s.answering("/user/repos", func(w http.ResponseWriter, _ *http.Request) {
				if !asked.Swap(true) {
					w.Header().Set("Retry-After", fmt.Sprint(n))
					w.WriteHeader(http.StatusTooManyRequests)
				}
				_, _ = io.WriteString(w, "[]")
			}, "browse")
		}},
	})
}

func TestWhatAGitHostSends(t *testing.T) {
	s := newScene(t)
	commit := s.repo.Head("main")
	silentFor := func(seconds int) githost.Middleware {
		return func(next http.Handler) http.Handler {
			return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				select {
				case <-time.After(time.Duration(seconds) * time.Second):
					next.ServeHTTP(w, r)
				case <-r.Context().Done():
				}
			})
		}
	}
	s.check([]limit{
		{name: "renames", at: 3, far: 100, says: "redirects", try: func(n int) lab.Result {
			name := "acme/app"
			for range n {
				older := s.fresh("acme/old")
				defer s.Host.Intercept(githost.Redirect("/"+older+".git", s.Host.URL()+"/"+name+".git"))()
				name = older
			}
			return s.pinbox("create", name)
		}},
		{name: "refs", at: 1_000_000, past: 1_100_000, far: 1 << 40, says: "too many refs", try: func(n int) lab.Result {
			return s.answering("/git-upload-pack", func(w http.ResponseWriter, r *http.Request) {
				w.Header().Set("Content-Type", "application/x-git-upload-pack-result")
				out := bufio.NewWriter(w)
				for i := 0; i < n && r.Context().Err() == nil; i++ {
					line := fmt.Sprintf("%s refs/heads/b%d\n", commit, i)
					fmt.Fprintf(out, "%04x%s", len(line)+4, line)
				}
				_, _ = out.WriteString("0000")
				_ = out.Flush()
			}, "branches", "acme/app", "b99999")
		}},
		{name: "seconds of silence", at: 20, past: 3600, says: "stalled", try: func(n int) lab.Result {
			defer s.Host.Intercept(githost.OnPath("/git-upload-pack", silentFor(n)))()
			return s.pinbox("branches", "acme/app", "main")
		}},
	})
}

func TestSubmodulesAndLFS(t *testing.T) {
	s := newScene(t)
	commit := s.repo.Head("main")
	s.check([]limit{
		{name: "submodules", at: 1000, far: 20_000, says: "1000 in all", warns: true, try: func(n int) lab.Result {
			var changes []githost.Change
			var gitmodules strings.Builder
			for _, name := range numbered(n, "s%d") {
				changes = append(changes, githost.Gitlink(name, commit))
				fmt.Fprintf(&gitmodules, "[submodule %q]\n\tpath = %[1]s\n\turl = ../app\n", name)
			}
			return s.create(append(changes, githost.Files{".gitmodules": gitmodules.String()})...)
		}},
		{name: "levels", at: 10, far: 60, says: "10 levels deep", warns: true, try: func(n int) lab.Result {
			inner := githost.Submodule("sub", "../app", commit)
			for range n - 1 {
				name := s.fresh("level")
				inner = githost.Submodule("sub", "../"+name, s.Host.Repo("acme/"+name).Commit("main", inner))
			}
			return s.create(inner)
		}},
		{name: "size of gitmodules", at: 15 * mib, past: 17 * mib, far: 200 * mib, says: "could not be read", warns: true, try: func(n int) lab.Result {
			entry := "[submodule \"sub\"]\n\tpath = sub\n\turl = ../app\n"
			other := "[submodule \"other\"]\n\turl = " + strings.Repeat("a", 4000) + "\n"
			return s.create(githost.Gitlink("sub", commit), githost.Files{".gitmodules": entry + strings.Repeat(other, n/len(other))})
		}},
		{name: "missing LFS files named", at: 10, far: 5000, try: func(n int) lab.Result {
			files := githost.Files{".gitattributes": "*.bin filter=lfs -text\n"}
			for i, name := range numbered(n, "f%d.bin") {
				files[name] = fmt.Sprintf("version https://git-lfs.github.com/spec/v1\noid sha256:%064d\nsize 5\n", i)
			}
			return s.create(files)
		}, count: func(result lab.Result) int { return strings.Count(result.Stderr, ".bin") }},
	})
}
