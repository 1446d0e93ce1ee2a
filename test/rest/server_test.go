// Package rest tests `pinbox serve` as programs and browsers meet it.
package rest

import (
	"encoding/json"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"pinbox/backend/lab"
)

// server is a running `pinbox serve`.
type server struct {
	*lab.World
	URL, Link      string
	full, readOnly string
	process        *exec.Cmd
	// replies are all the bodies that it has sent.
	replies []string
}

type reply struct {
	status int
	header http.Header
	body   string
}

func serve(t *testing.T, w *lab.World) *server {
	s := &server{World: w}
	w.WriteFile(filepath.Join(w.Dir, "ui", "index.html"), "<title>The UI</title>")
	s.process = w.Command("pinbox", "serve", "--listen", "127.0.0.1:0", "--json", "--ui", "ui")
	out, err := s.process.StdoutPipe()
	must(t, err)
	w.Start(s.process)
	must(t, json.NewDecoder(out).Decode(s))
	for name, token := range map[string]*string{"api-token": &s.full, "api-token-readonly": &s.readOnly} {
		content, err := os.ReadFile(filepath.Join(w.Home, name))
		must(t, err)
		*token = strings.TrimSpace(string(content))
	}
	return s
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// send makes a request such as "GET /repos". headers are names and values in turn.
func (s *server) send(t *testing.T, token, request, body string, headers ...string) reply {
	t.Helper()
	method, path, _ := strings.Cut(request, " ")
	r, err := http.NewRequestWithContext(t.Context(), method, s.URL+path, strings.NewReader(body))
	must(t, err)
	if token != "" {
		r.Header.Set("Authorization", "Bearer "+token)
	}
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	r.Host = r.Header.Get("Host")
	response, err := http.DefaultClient.Do(r)
	must(t, err)
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	must(t, err)
	if response.Header.Get("Cache-Control") != "no-store" {
		t.Errorf("%s may be cached", request)
	}
	s.replies = append(s.replies, string(content))
	return reply{response.StatusCode, response.Header, string(content)}
}

// expect makes a request with the full token, and checks its status and that its body has each text.
func (s *server) expect(t *testing.T, request, body string, status int, texts ...string) string {
	t.Helper()
	return s.send(t, s.full, request, body).is(t, status, texts...)
}

func (r reply) is(t *testing.T, status int, texts ...string) string {
	t.Helper()
	for _, text := range append(texts, "") {
		if r.status != status || !strings.Contains(r.body, text) {
			t.Fatalf("want %d with %s, got %d: %.2000s", status, text, r.status, r.body)
		}
	}
	return r.body
}
