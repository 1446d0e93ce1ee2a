package rest

import (
	"encoding/json"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/gorilla/websocket"

	"pinbox/backend/lab"
)

func TestEveryRouteChecksTheToken(t *testing.T) {
	t.Parallel()
	s := serve(t, lab.New(t))
	s.send(t, "", "GET /openapi.json", "").is(t, 401, "api_token_needed")
	var description struct{ Paths map[string]map[string]any }
	must(t, json.Unmarshal([]byte(s.send(t, s.readOnly, "GET /openapi.json", "").is(t, 200)), &description))
	for _, path := range []string{"/repos", "/repos/{id}", "/repos/{id}/workflows", "/repos/{id}/image-layer", "/github/repositories", "/github/branches", "/sandboxes/{name}/progress"} {
		if description.Paths[path]["get"] == nil {
			t.Errorf("%s is not described", path)
		}
	}
	for path, methods := range description.Paths {
		for method := range maps.Keys(methods) {
			request := strings.ToUpper(method) + " " + strings.NewReplacer("{", "", "}", "").Replace(path)
			for _, token := range []string{"", "wrong", s.full[1:], s.Token} {
				s.send(t, token, request, "{}").is(t, 401)
			}
			mayRead := method == "get" && !strings.HasPrefix(path, "/github/")
			if got := s.send(t, s.readOnly, request, "{}"); mayRead != slices.Contains([]int{200, 404}, got.status) || !mayRead && got.status != 403 {
				t.Errorf("%s with the read-only token: %d %s", request, got.status, got.body)
			}
		}
	}
	if requests := s.Host.Requests(); len(requests) != 0 {
		t.Errorf("GitHub was asked: %v", requests)
	}
	for _, name := range []string{"api-token", "api-token-readonly"} {
		if info, err := os.Stat(filepath.Join(s.Home, name)); err != nil || info.Mode().Perm() != 0o600 {
			t.Errorf("%s: %v, %v", name, info, err)
		}
	}
	if again := serve(t, s.World); again.full != s.full || s.full == s.readOnly {
		t.Error("the tokens are not two lasting ones")
	}
}

func TestOtherSitesAndLargeBodiesAreRefused(t *testing.T) {
	t.Parallel()
	s := serve(t, lab.New(t))
	for _, request := range []string{"GET /repos", "GET /", "POST /session", "GET /session/bridge"} {
		s.send(t, s.full, request, "", "Host", "site.test").is(t, 403, "wrong_host")
		for _, origin := range []string{"https://site.test", "null", "http://127.0.0.1:1"} {
			s.send(t, s.full, request, "", "Origin", origin).is(t, 403, "wrong_origin")
		}
	}
	s.send(t, s.full, "GET /repos", "", "Host", "localhost:9", "Origin", "http://localhost:9").is(t, 200)
	s.expect(t, "POST /repos", `{"name":"`+strings.Repeat("x", 1<<20)+`"}`, 413, "body_too_large")
	s.expect(t, "POST /repos", strings.Repeat("[", 500_000), 400, "bad_request")
	for _, address := range []string{"0.0.0.0:0", "[::]:0", "site.test:0", "127.0.0.1:port"} {
		if result := s.Pinbox("serve", "--listen", address); result.Code != 2 || !strings.Contains(result.Stderr, "loopback") {
			t.Errorf("%s: %s", address, result)
		}
	}
	if result := s.Pinbox("serve", "--listen", strings.TrimPrefix(s.URL, "http://")); result.Code != 5 || !strings.Contains(result.Stderr, "in use") {
		t.Errorf("a port in use: %s", result)
	}
}

func TestALinkSignsOneBrowserIn(t *testing.T) {
	t.Parallel()
	s := serve(t, lab.New(t))
	page := s.send(t, "", "GET "+strings.TrimPrefix(s.Link, s.URL), "")
	if page.is(t, 200, "The UI"); !strings.Contains(page.header.Get("Content-Security-Policy"), "script-src 'self';") {
		t.Errorf("the page's headers: %v", page.header)
	}
	_, code, _ := strings.Cut(s.Link, "signin=")
	signedIn := s.send(t, "", "POST /session", code)
	session := signedIn.is(t, 200)
	if cookie := signedIn.header.Get("Set-Cookie"); cookie != "" {
		t.Errorf("a cookie would reach forwarded ports too: %s", cookie)
	}
	s.send(t, "", "POST /session", code).is(t, 401, "link_used")
	s.send(t, "", "POST /session", "").is(t, 401)
	s.expect(t, "POST /session/links", "", 201, s.URL+"/?signin=")

	watch := func(token string) (string, error) {
		dialer := websocket.Dialer{Subprotocols: []string{"pinbox", token}}
		socket, response, err := dialer.Dial("ws"+strings.TrimPrefix(s.URL, "http")+"/session/bridge", http.Header{"Origin": {s.URL}})
		must(t, err)
		must(t, response.Body.Close())
		t.Cleanup(func() { _ = socket.Close() })
		_ = socket.WriteMessage(websocket.TextMessage, []byte(`[{"id":1,"operation":"watchShortlist","request":{}}]`))
		_, message, err := socket.ReadMessage()
		return string(message), err
	}
	for _, token := range []string{code, s.readOnly} {
		if message, err := watch(token); !websocket.IsCloseError(err, 4401) {
			t.Errorf("with no session: %s, %v", message, err)
		}
	}
	if message, err := watch(session); !strings.Contains(message, "favourites") {
		t.Fatalf("with a session: %s, %v", message, err)
	}
	// An open page does not keep the server from stopping.
	must(t, s.process.Process.Signal(syscall.SIGTERM))
	must(t, s.process.Wait())
}
