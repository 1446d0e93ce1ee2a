package rest

import (
	"net/http"
	"net/url"

	"pinbox/backend/fault"
	"pinbox/backend/hostnet"
	"pinbox/frontend"
)

var (
	errWrongHost   = fault.New(fault.Denied, "wrong_host", "The request names a host that is not this machine's loopback.", "Use 127.0.0.1 or localhost.")
	errWrongOrigin = fault.New(fault.Denied, "wrong_origin", "The request comes from another site's page.", "Call the API from a program, or use Pinbox's own page.")
)

// guard keeps other sites' pages out. The Host check stops DNS rebinding. The Origin check includes
// the port, since a port forwarded from a sandbox is on loopback too.
func (s *Server) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Cache-Control", "no-store")
		header.Set("Content-Security-Policy", frontend.ContentSecurityPolicy)
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Referrer-Policy", "same-origin")
		header.Set("Cross-Origin-Opener-Policy", "same-origin")
		switch origin := r.Header.Get("Origin"); {
		case !isLoopbackHost(r.Host):
			writeFault(w, http.StatusForbidden, errWrongHost)
		case origin != "" && origin != "http://"+r.Host:
			writeFault(w, http.StatusForbidden, errWrongOrigin)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// isLoopbackHost allows any port, because a tunnel's may differ from ours.
func isLoopbackHost(hostPort string) bool {
	return hostnet.IsLoopback((&url.URL{Host: hostPort}).Hostname())
}
