package githost

import (
	"io"
	"log"
	"net/http"
	"net/http/cgi"
	"os/exec"
	"strings"
)

func (h *Host) routeGit() {
	h.mux.HandleFunc("GET /{owner}/{repo}/info/refs", h.serveGit)
	h.mux.HandleFunc("POST /{owner}/{repo}/git-upload-pack", h.serveGit)
	h.mux.HandleFunc("POST /{owner}/{repo}/git-receive-pack", h.serveGit)
}

func (h *Host) serveGit(w http.ResponseWriter, r *http.Request) {
	repo, status := h.authorize(r, strings.HasSuffix(r.URL.RequestURI(), "git-receive-pack"))
	if repo == nil {
		refuseGit(w, status)
		return
	}
	git, err := exec.LookPath("git")
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	r = r.Clone(r.Context())
	r.URL.Path = "/" + strings.SplitN(r.URL.Path, "/", 4)[3]
	r.TransferEncoding = nil // The CGI handler refuses chunked bodies, though git reads one of unknown length.
	_ = http.NewResponseController(w).EnableFullDuplex()
	backend := cgi.Handler{
		Path: git, Args: []string{"http-backend"}, Stderr: io.Discard, Logger: log.New(io.Discard, "", 0),
		Env: append(gitEnv(), "GIT_PROJECT_ROOT="+repo.Dir(), "GIT_HTTP_EXPORT_ALL=1", "REMOTE_USER="+Login),
	}
	backend.ServeHTTP(w, r)
}

// refuseGit uses GitHub's words, which git shows after "remote:".
func refuseGit(w http.ResponseWriter, status int) {
	switch status {
	case http.StatusUnauthorized:
		w.Header().Set("WWW-Authenticate", `Basic realm="GitHub"`)
		http.Error(w, "Invalid username or token. Password authentication is not supported for Git operations.", status)
	case http.StatusForbidden:
		http.Error(w, "Write access to repository not granted.", status)
	default:
		http.Error(w, "Repository not found.", status)
	}
}
