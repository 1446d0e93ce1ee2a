package githost

import (
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// Middleware is a handler in front of a host. It answers a request or passes it to next.
type Middleware func(next http.Handler) http.Handler

// Respond answers every request with handler.
func Respond(handler http.HandlerFunc) Middleware {
	return func(http.Handler) http.Handler { return handler }
}

// OnPath limits front to the requests whose path and query contain part.
func OnPath(part string, front Middleware) Middleware {
	return func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if strings.Contains(r.URL.RequestURI(), part) {
				front(next).ServeHTTP(w, r)
			} else {
				next.ServeHTTP(w, r)
			}
		})
	}
}

// Latency delays each request.
func Latency(delay time.Duration) Middleware {
	return func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			time.Sleep(delay)
			next.ServeHTTP(w, r)
		})
	}
}

// Stall never answers. It calls reached, unless that is nil, as each request arrives.
func Stall(reached func()) Middleware {
	return Respond(func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body) // The server notices a client leave only after the body.
		if reached != nil {
			reached()
		}
		<-r.Context().Done()
	})
}

// Cut drops the connection of any reply longer than limit bytes, at that point.
func Cut(limit int) Middleware {
	return func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			next.ServeHTTP(&cutWriter{w, limit}, r)
		})
	}
}

type cutWriter struct {
	http.ResponseWriter
	left int
}

func (w *cutWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }

func (w *cutWriter) Write(data []byte) (int, error) {
	n, err := w.ResponseWriter.Write(data[:min(len(data), w.left)])
	w.left -= n
	if n < len(data) {
		controller := http.NewResponseController(w)
		_ = controller.Flush()
		_ = controller.SetWriteDeadline(time.Unix(1, 0)) // Nothing more gets out, the body's end included.
		return n, io.ErrClosedPipe
	}
	return n, err
}

// Redirect answers 301 to requests whose path starts with from, putting the URL to in its place.
func Redirect(from, to string) Middleware {
	return OnPath(from, Respond(func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, to+strings.TrimPrefix(r.URL.RequestURI(), from), http.StatusMovedPermanently)
	}))
}

// RequireSSO refuses signed-in requests for an organisation's repositories, as GitHub does under SAML enforcement.
func RequireSSO(organisation string) Middleware {
	return OnPath("/"+organisation+"/", func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if _, token := credential(r); token == "" {
				next.ServeHTTP(w, r)
				return
			}
			link := "https://" + strings.TrimPrefix(r.Host, "api.") + "/orgs/" + organisation + "/sso?authorization_request=A1"
			w.Header().Set("X-GitHub-SSO", "required; url="+link)
			if isAPI(r) {
				apiError(w, http.StatusForbidden, "Resource protected by organization SAML enforcement. You must grant your OAuth token access to this organization.")
			} else {
				http.Error(w, "The '"+organisation+"' organization has enabled or enforced SAML SSO. To access this repository, visit "+link, http.StatusForbidden)
			}
		})
	})
}

// RateLimit answers as GitHub does when the account's quota is spent until reset.
func RateLimit(reset time.Time) Middleware {
	return Respond(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("X-RateLimit-Limit", "5000")
		w.Header().Set("X-RateLimit-Remaining", "0")
		w.Header().Set("X-RateLimit-Reset", strconv.FormatInt(reset.Unix(), 10))
		apiError(w, http.StatusForbidden, "API rate limit exceeded for user ID 1.")
	})
}
