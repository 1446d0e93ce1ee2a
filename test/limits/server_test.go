//go:build soak && linux

package limits

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"pinbox/backend/lab"
	"pinbox/backend/lab/githost"
)

// server is a running `pinbox serve`, with a token for its API and a session for its bridge.
type server struct {
	*scene
	URL, Link      string
	token, session string
}

func (s *scene) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func newServer(t *testing.T) *server {
	s := &server{scene: newScene(t)}
	process := s.capped("serve", "--listen", "127.0.0.1:0", "--json")
	out, err := process.StdoutPipe()
	s.must(err)
	s.Start(process)
	s.watched.Store(process.Process)
	s.must(json.NewDecoder(out).Decode(s))
	token, err := os.ReadFile(filepath.Join(s.Home, "api-token"))
	s.must(err)
	s.token = strings.TrimSpace(string(token))
	_, code, _ := strings.Cut(s.Link, "signin=")
	s.session = s.post("/session", strings.NewReader(code)).Stdout
	return s
}

func (s *server) post(path string, body io.Reader) lab.Result {
	request, err := http.NewRequestWithContext(s.t.Context(), http.MethodPost, s.URL+path, body)
	s.must(err)
	request.Header.Set("Authorization", "Bearer "+s.token)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return lab.Result{Code: -1, Stderr: err.Error()}
	}
	defer response.Body.Close()
	reply, _ := io.ReadAll(response.Body)
	return lab.Result{Stdout: string(reply), Code: response.StatusCode / 400}
}

// page sends one message to the bridge, and reads until the replies have word so many times, or a fault.
func (s *server) page(message, word string, times int) lab.Result {
	dialer := websocket.Dialer{Subprotocols: []string{"pinbox", s.session}}
	socket, response, err := dialer.Dial("ws"+strings.TrimPrefix(s.URL, "http")+"/session/bridge", http.Header{"Origin": {s.URL}})
	if err != nil {
		return lab.Result{Code: -1, Stderr: err.Error()}
	}
	defer response.Body.Close()
	defer socket.Close()
	_ = socket.WriteMessage(websocket.TextMessage, []byte(message)) // The read says why.
	for times > 0 {
		s.must(socket.SetReadDeadline(time.Now().Add(5 * time.Minute)))
		_, reply, err := socket.ReadMessage()
		if err != nil { // A page then connects again, which is the remedy.
			alive := s.post("/session/links", nil).Code == 0
			return lab.Result{Code: map[bool]int{true: 1, false: -1}[alive], Stderr: "the socket was closed\n  Reconnect."}
		}
		if strings.Contains(string(reply), `"fault"`) {
			return lab.Result{Code: 1, Stdout: string(reply)}
		}
		times -= strings.Count(string(reply), word)
		var frames []struct{ ID int }
		s.must(json.Unmarshal(reply, &frames))
		_ = socket.WriteMessage(websocket.TextMessage, fmt.Appendf(nil, `[{"id":%d,"handled":%d}]`, frames[0].ID, len(frames)))
	}
	return lab.Result{}
}

func calls(n int, operation, request string) string {
	return "[" + list(n, `{"id":1%[1]d,"operation":"`+operation+`","request":`+request+"}") + "]"
}

func TestWhatTheServerIsSent(t *testing.T) {
	s := newServer(t)
	const ask = `{"id":1,"operation":"listHosts","request":{}}`
	s.check([]limit{
		{name: "body", at: mib, far: 1 << 40, says: "1 MiB", try: func(n int) lab.Result {
			start := fmt.Sprintf(`{"git_url": %q`, s.fresh("acme/other"))
			if n > 2*mib {
				return s.post("/repos", io.LimitReader(letters{}, int64(n)))
			}
			return s.post("/repos", strings.NewReader(padded(n, start, " ", "}")))
		}},
		{name: "capabilities", at: 16 * kib, far: mib / 2, says: "16 KB", try: func(n int) lab.Result {
			return s.post("/repos", strings.NewReader(fmt.Sprintf(`{"git_url": %q, "capabilities": %s}`, s.fresh("acme/other"), padded(n, `{"a":"`, "a", `"}`))))
		}},
		{name: "message", at: 16 * mib, far: 200 * mib, says: "closed", try: func(n int) lab.Result { return s.page(padded(n, "["+ask, " ", "]"), `"reply"`, 1) }},
		{name: "frames in a message", at: 65_536, far: 5_000_000, says: "closed", try: func(n int) lab.Result {
			return s.page("["+strings.Repeat("{},", n-1)+ask+"]", `"reply"`, 1)
		}},
		{name: "calls at once", at: 2048, far: 60_000, says: "Too many operations", try: func(n int) lab.Result {
			return s.page(calls(n, "listHosts", "{}"), `"reply"`, n)
		}},
		{name: "terminals", at: 64, far: 1000, says: "Too many terminals", try: func(n int) lab.Result {
			return s.page(calls(n, "openTerminal", `{"name":"witness","size":{"rows":24,"cols":80}}`), `"event":{"id"`, n)
		}},
		{name: "favourites", at: 50, far: 1000, says: "50 favourites", try: func(n int) lab.Result {
			return s.page(calls(n, "starRepository", `{"repo":{"host":"github.com","path":"acme/r%[1]d"},"starred":true}`), `"reply"`, n)
		}},
		{name: "pull requests", at: 10_000, far: 1 << 40, says: "too long", try: func(n int) lab.Result {
			defer s.Host.Intercept(githost.OnPath("/pulls", githost.Respond(pages(n, `{"number": %d}`))))()
			return s.page(calls(1, "listPulls", `{"source":"acme/app"}`), `"number"`, n)
		}},
	})
}
