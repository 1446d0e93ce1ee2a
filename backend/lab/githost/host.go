package githost

import (
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// Login is the account that a host's own token belongs to.
const Login = "octocat"

// Host is one git host.
type Host struct {
	// Name is the host in URLs and GH_HOST: its address, unless it was given a name.
	Name string
	// Token is the account's token. It reaches every repository but those marked OnlyFor.
	Token string

	t        T
	dir      string
	mux, api *http.ServeMux
	mu       sync.Mutex // Guards what follows, and the mutable parts of each Repo.
	tokens   map[string]bool
	repos    map[string]*Repo
	fronts   []*Middleware
	log      []Request
}

// Request is a request as a host saw it, before anything answered.
type Request struct {
	Method, Host, Path, Query string
	// User and Token are the credential. Both are empty in an anonymous request.
	User, Token string
	Header      http.Header
}

// AddHost starts a host with a token of its own. With a name, such as
// github.com, it also serves api.NAME, and clients need a proxy to reach it.
func (n *Network) AddHost(name string) *Host {
	n.t.Helper()
	h := &Host{Name: name, Token: NewToken(), t: n.t, mux: http.NewServeMux(), repos: map[string]*Repo{}}
	h.tokens = map[string]bool{h.Token: true}
	h.routeGit()
	h.routeLFS()
	h.routeAPI()
	if name == "" {
		h.Name = n.Serve(h)
	} else {
		n.Serve(h, name, "api."+name)
	}
	h.dir = filepath.Join(n.dir, h.Name)
	return h
}

// URL is the host's root, with no trailing slash.
func (h *Host) URL() string { return "https://" + h.Name }

// APIURL is the root of the host's REST routes, with no trailing slash.
func (h *Host) APIURL() string {
	if h.Name == "github.com" || strings.HasSuffix(h.Name, ".ghe.com") {
		return "https://api." + h.Name
	}
	return h.URL() + apiPrefix
}

// Accept makes token a further token of the account, or restores a revoked one.
func (h *Host) Accept(token string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.tokens[token] = true
}

// Revoke makes the host answer 401 to token, of the account or of a repository.
func (h *Host) Revoke(token string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	delete(h.tokens, token)
}

// Requests lists what the host has seen, oldest first.
func (h *Host) Requests() []Request {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Clone(h.log)
}

// TokensSeen lists each token that the host was sent, once, sorted.
func (h *Host) TokensSeen() []string {
	var tokens []string
	for _, r := range h.Requests() {
		if r.Token != "" {
			tokens = append(tokens, r.Token)
		}
	}
	slices.Sort(tokens)
	return slices.Compact(tokens)
}

// ClearRequests empties the log.
func (h *Host) ClearRequests() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.log = nil
}

// Intercept puts front before the host, and before earlier ones, until remove is called.
func (h *Host) Intercept(front Middleware) (remove func()) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.fronts = append(h.fronts, &front)
	return func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		h.fronts = slices.DeleteFunc(h.fronts, func(m *Middleware) bool { return m == &front })
	}
}

func (h *Host) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	user, token := credential(r)
	var handler http.Handler = http.HandlerFunc(h.route)
	h.mu.Lock()
	h.log = append(h.log, Request{r.Method, r.Host, r.URL.Path, r.URL.RawQuery, user, token, r.Header.Clone()})
	for _, front := range h.fronts {
		handler = (*front)(handler)
	}
	h.mu.Unlock()
	handler.ServeHTTP(w, r)
}

func credential(r *http.Request) (user, token string) {
	if user, token, ok := r.BasicAuth(); ok {
		return user, token
	}
	_, token, _ = strings.Cut(r.Header.Get("Authorization"), " ")
	return "", token
}

// authorize finds the repository that a request is for, or the status that
// refuses it. As on GitHub, a valid token without access gets 404.
func (h *Host) authorize(r *http.Request, write bool) (*Repo, int) {
	_, token := credential(r)
	h.mu.Lock()
	defer h.mu.Unlock()
	account, valid := h.tokens[token]
	repo := h.repos[strings.ToLower(r.PathValue("owner")+"/"+strings.TrimSuffix(r.PathValue("repo"), ".git"))]
	readable := repo != nil && repo.visibility == "public"
	granted := repo != nil && valid && repo.grants(token, account)
	switch {
	case token != "" && !valid:
		return nil, http.StatusUnauthorized
	case granted && !repo.readOnly, (granted || readable) && !write:
		return repo, http.StatusOK
	case token == "":
		return nil, http.StatusUnauthorized
	case granted || readable:
		return nil, http.StatusForbidden
	}
	return nil, http.StatusNotFound
}
