package githost

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Pull is a pull request. Head and Base are branch names.
type Pull struct {
	Number                          int
	Title, Body, Head, Base, Author string
	Draft, Closed                   bool
	Reviewers                       []string

	opened time.Time
}

func (p Pull) ref() string { return fmt.Sprintf("refs/pull/%d/head", p.Number) }

func (p Pull) state() string {
	if p.Closed {
		return "closed"
	}
	return "open"
}

// OpenPull opens a pull request and points refs/pull/N/head at its Head. Only
// Head must be given. Commit to that ref to add what a fork would push.
func (r *Repo) OpenPull(p Pull) Pull {
	r.host.t.Helper()
	r.host.mu.Lock()
	p.Number, p.opened = cmp.Or(p.Number, len(r.pulls)+1), time.Now()
	p.Title, p.Base, p.Author = cmp.Or(p.Title, p.Head), cmp.Or(p.Base, r.defaultBranch), cmp.Or(p.Author, Login)
	r.pulls = append(r.pulls, new(p))
	r.host.mu.Unlock()
	r.SetRef(p.ref(), "refs/heads/"+p.Head)
	return p
}

// Pulls lists the repository's pull requests, oldest first, those opened through the API included.
func (r *Repo) Pulls() []Pull {
	r.host.mu.Lock()
	defer r.host.mu.Unlock()
	var pulls []Pull
	for _, p := range r.pulls {
		pulls = append(pulls, *p)
	}
	return pulls
}

func (r *Repo) listPulls(w http.ResponseWriter, req *http.Request) {
	query := req.URL.Query()
	state, head, base := cmp.Or(query.Get("state"), "open"), query.Get("head"), query.Get("base")
	pulls := slices.DeleteFunc(r.Pulls(), func(p Pull) bool {
		return state != "all" && state != p.state() || base != "" && base != p.Base ||
			strings.Contains(head, ":") && !strings.EqualFold(head, r.owner()+":"+p.Head)
	})
	if query.Get("direction") != "asc" {
		slices.Reverse(pulls)
	}
	replyPage(r.host, w, req, pulls, r.pullJSON)
}

func (r *Repo) getPull(w http.ResponseWriter, req *http.Request) {
	r.replyPull(w, req, http.StatusOK, nil)
}

func (r *Repo) requestReviewers(w http.ResponseWriter, req *http.Request) {
	var body struct {
		Reviewers []string
		Teams     []string `json:"team_reviewers"`
	}
	if err := json.NewDecoder(req.Body).Decode(&body); err != nil {
		apiError(w, http.StatusBadRequest, "Problems parsing JSON")
		return
	}
	r.replyPull(w, req, http.StatusCreated, append(body.Reviewers, body.Teams...))
}

// replyPull adds reviewers to the pull request that the path names, and sends it.
func (r *Repo) replyPull(w http.ResponseWriter, req *http.Request, status int, reviewers []string) {
	i := slices.IndexFunc(r.Pulls(), func(p Pull) bool { return strconv.Itoa(p.Number) == req.PathValue("number") })
	if i < 0 {
		apiError(w, http.StatusNotFound, "Not Found")
		return
	}
	r.host.mu.Lock()
	r.pulls[i].Reviewers = slices.Concat(r.pulls[i].Reviewers, reviewers)
	r.host.mu.Unlock()
	reply(w, status, r.pullJSON(r.Pulls()[i]))
}

func (r *Repo) createPull(w http.ResponseWriter, req *http.Request) {
	var p Pull
	if err := json.NewDecoder(req.Body).Decode(&p); err != nil {
		apiError(w, http.StatusBadRequest, "Problems parsing JSON")
		return
	}
	p.Head = strings.TrimPrefix(p.Head, r.owner()+":")
	if problem := r.pullProblem(p); problem != nil {
		problem["resource"] = "PullRequest"
		reply(w, http.StatusUnprocessableEntity, object{
			"message": "Validation Failed", "errors": []object{problem}, "documentation_url": "https://docs.github.com/rest",
		})
		return
	}
	reply(w, http.StatusCreated, r.pullJSON(r.OpenPull(p)))
}

func (r *Repo) pullProblem(p Pull) object {
	head, base := r.Head("refs/heads/"+p.Head), r.Head("refs/heads/"+p.Base)
	switch {
	case p.Title == "":
		return object{"field": "title", "code": "missing_field"}
	case head == "":
		return object{"field": "head", "code": "invalid"}
	case base == "":
		return object{"field": "base", "code": "invalid"}
	case len(r.commitsBetween(base, head)) == 0:
		return object{"code": "custom", "message": "No commits between " + p.Base + " and " + p.Head}
	case slices.ContainsFunc(r.Pulls(), func(old Pull) bool { return !old.Closed && old.Head == p.Head && old.Base == p.Base }):
		return object{"code": "custom", "message": "A pull request already exists for " + r.owner() + ":" + p.Head + "."}
	}
	return nil
}

func (r *Repo) commitsBetween(base, head string) []string {
	ids, _ := r.git(nil, "rev-list", "--reverse", base+".."+head) // Both are known commits.
	return strings.Fields(ids)
}

func (r *Repo) compare(w http.ResponseWriter, req *http.Request) {
	from, to, _ := strings.Cut(req.PathValue("range"), "...")
	base, head := r.Head(strings.TrimPrefix(from, r.owner()+":")), r.Head(strings.TrimPrefix(to, r.owner()+":"))
	mergeBase, err := r.git(nil, "merge-base", base, head)
	if err != nil {
		apiError(w, http.StatusNotFound, "Not Found")
		return
	}
	ahead, behind := r.commitsBetween(base, head), r.commitsBetween(head, base)
	status := [2][2]string{{"identical", "behind"}, {"ahead", "diverged"}}[min(len(ahead), 1)][min(len(behind), 1)]
	commits := []object{}
	for _, id := range ahead[:min(len(ahead), 250)] {
		commits = append(commits, r.commitJSON(id))
	}
	page := r.WebURL() + "/compare/" + base + "..." + head
	reply(w, http.StatusOK, object{
		"status": status, "ahead_by": len(ahead), "behind_by": len(behind), "total_commits": len(ahead),
		"base_commit": r.commitJSON(base), "merge_base_commit": r.commitJSON(mergeBase), "commits": commits,
		"url": r.apiURL() + "/compare/" + base + "..." + head, "html_url": page, "permalink_url": page,
		"diff_url": page + ".diff", "patch_url": page + ".patch",
	})
}
