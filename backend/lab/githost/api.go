package githost

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
)

const apiPrefix = "/api/v3"

type object = map[string]any

func isAPI(r *http.Request) bool {
	return strings.HasPrefix(r.Host, "api.") || strings.HasPrefix(r.URL.Path, "/api/")
}

func (h *Host) route(w http.ResponseWriter, r *http.Request) {
	if !isAPI(r) {
		h.mux.ServeHTTP(w, r)
		return
	}
	w.Header().Set("X-OAuth-Scopes", "gist, read:org, repo, workflow")
	r = r.Clone(r.Context())
	r.URL.Path = "/" + strings.TrimLeft(strings.TrimPrefix(strings.TrimPrefix(r.URL.Path, apiPrefix), "/api"), "/")
	r.URL.RawPath = ""
	h.api.ServeHTTP(w, r)
}

func (h *Host) routeAPI() {
	h.api = http.NewServeMux()
	h.api.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) { apiError(w, http.StatusNotFound, "Not Found") })
	// The first two are what `gh auth status` asks for.
	h.accountRoute("GET /{$}", object{})
	h.accountRoute("POST /graphql", object{"data": object{"viewer": object{"login": Login}}})
	h.api.HandleFunc("GET /user", h.signedIn(func(w http.ResponseWriter, _ *http.Request) { reply(w, http.StatusOK, h.accountJSON()) }))
	h.api.HandleFunc("GET /user/repos", h.signedIn(h.listRepos))
	h.repoRoute("GET", "", func(r *Repo, w http.ResponseWriter, _ *http.Request) { reply(w, http.StatusOK, r.json()) })
	h.repoRoute("GET", "/branches", (*Repo).listBranches)
	h.repoRoute("GET", "/commits/{ref}", (*Repo).getCommit)
	h.repoRoute("GET", "/compare/{range...}", (*Repo).compare)
	h.repoRoute("GET", "/pulls", (*Repo).listPulls)
	h.repoRoute("POST", "/pulls", (*Repo).createPull)
	h.repoRoute("GET", "/pulls/{number}", (*Repo).getPull)
	h.repoRoute("POST", "/pulls/{number}/requested_reviewers", (*Repo).requestReviewers)
}

func (h *Host) accountRoute(pattern string, body object) {
	h.api.HandleFunc(pattern, h.signedIn(func(w http.ResponseWriter, _ *http.Request) { reply(w, http.StatusOK, body) }))
}

func (h *Host) signedIn(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		_, token := credential(r)
		h.mu.Lock()
		_, valid := h.tokens[token]
		h.mu.Unlock()
		switch {
		case valid:
			next(w, r)
		case token == "":
			apiError(w, http.StatusUnauthorized, "Requires authentication")
		default:
			apiError(w, http.StatusUnauthorized, "Bad credentials")
		}
	}
}

func (h *Host) repoRoute(method, path string, handle func(*Repo, http.ResponseWriter, *http.Request)) {
	h.api.HandleFunc(method+" /repos/{owner}/{repo}"+path, func(w http.ResponseWriter, r *http.Request) {
		_, token := credential(r)
		switch repo, status := h.authorize(r, method != http.MethodGet); {
		case repo != nil:
			handle(repo, w, r)
		case status == http.StatusUnauthorized && token != "":
			apiError(w, status, "Bad credentials")
		case status == http.StatusForbidden:
			apiError(w, status, "Resource not accessible by personal access token")
		default:
			apiError(w, http.StatusNotFound, "Not Found")
		}
	})
}

func (h *Host) listRepos(w http.ResponseWriter, r *http.Request) {
	query := r.URL.Query()
	if query.Has("type") && (query.Has("affiliation") || query.Has("visibility")) {
		apiError(w, http.StatusUnprocessableEntity, "If you specify visibility or affiliation, you cannot specify type.")
		return
	}
	_, token := credential(r)
	var repos []*Repo
	h.mu.Lock()
	for _, repo := range h.repos {
		if repo.grants(token, h.tokens[token]) {
			repos = append(repos, repo)
		}
	}
	h.mu.Unlock()
	byName := cmp.Or(query.Get("sort"), "full_name") == "full_name"
	slices.SortFunc(repos, func(a, b *Repo) int {
		if byName {
			return cmp.Compare(a.FullName, b.FullName)
		}
		return cmp.Or(a.updated.Compare(b.updated), cmp.Compare(a.id, b.id))
	})
	if direction := query.Get("direction"); direction == "desc" || direction == "" && !byName {
		slices.Reverse(repos)
	}
	replyPage(h, w, r, repos, (*Repo).json)
}

func (r *Repo) listBranches(w http.ResponseWriter, req *http.Request) {
	refs, err := r.git(nil, "for-each-ref", "--format=%(objectname) %(refname:lstrip=2)", "refs/heads")
	if err != nil {
		apiError(w, http.StatusInternalServerError, err.Error())
		return
	}
	replyPage(r.host, w, req, slices.Collect(strings.Lines(refs)), func(line string) object {
		commit, name, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		return object{"name": name, "protected": false, "commit": object{"sha": commit, "url": r.apiURL() + "/commits/" + commit}}
	})
}

func (r *Repo) getCommit(w http.ResponseWriter, req *http.Request) {
	if id := r.Head(req.PathValue("ref")); id != "" {
		reply(w, http.StatusOK, r.commitJSON(id))
	} else {
		apiError(w, http.StatusUnprocessableEntity, "No commit found for SHA: "+req.PathValue("ref"))
	}
}

// replyPage sends one page of items, with GitHub's defaults, limit and Link header.
func replyPage[Item any](h *Host, w http.ResponseWriter, r *http.Request, items []Item, render func(Item) object) {
	query := r.URL.Query()
	number := func(name string, fallback int) int {
		if n, err := strconv.Atoi(query.Get(name)); err == nil && n > 0 {
			return n
		}
		return fallback
	}
	size, page := min(number("per_page", 30), 100), number("page", 1)
	last := max((len(items)+size-1)/size, 1)
	var links []string
	link := func(rel string, page int) {
		query.Set("page", strconv.Itoa(page))
		links = append(links, fmt.Sprintf(`<%s%s?%s>; rel="%s"`, h.APIURL(), r.URL.Path, query.Encode(), rel))
	}
	if page < last {
		link("next", page+1)
		link("last", last)
	}
	if page > 1 {
		link("prev", page-1)
		link("first", 1)
	}
	if links != nil {
		w.Header().Set("Link", strings.Join(links, ", "))
	}
	body := []object{}
	for _, item := range items[min((page-1)*size, len(items)):min(page*size, len(items))] {
		body = append(body, render(item))
	}
	reply(w, http.StatusOK, body)
}

func reply(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json; charset=utf-8")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // The client may have left.
}

func apiError(w http.ResponseWriter, status int, message string) {
	reply(w, status, object{"message": message, "documentation_url": "https://docs.github.com/rest", "status": strconv.Itoa(status)})
}
