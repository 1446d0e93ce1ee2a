package main

import (
	"encoding/json"
	"io"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/gorilla/websocket"
)

// way is one way of doing a job.
type way struct {
	name string
	run  contender
}

// compare races Pinbox's ways in with the plain equivalent, and adds a row for each.
func (b *bench) compare(job, input string, plain way, ways ...way) {
	contenders := []contender{plain.run}
	for _, way := range ways {
		contenders = append(contenders, way.run)
	}
	times := b.race(nil, contenders...)
	b.warmUps = 0 // The first input, a small one, has done that for the rest.
	for i, way := range ways {
		b.add(row{name: job + ", " + way.name, input: input, ours: times[i+1], peer: plain.name, theirs: times[0]})
	}
}

// clock is time for a job that this process does.
func (b *bench) clock(job func()) time.Duration {
	b.time()
	start := time.Now()
	job()
	return time.Since(start)
}

func (b *bench) expect(what string, got, want any) {
	if got != want {
		b.t.Fatalf("%s: got %v, want %v", what, got, want)
	}
}

// scaled shrinks an amount for a quick run.
func (b *bench) scaled(amount int) int {
	if b.quick {
		return max(amount/1000, 1)
	}
	return amount
}

// sandbox creates one, and returns its container.
func (b *bench) sandbox(repository, name string) string {
	b.MustPinbox("create", repository, "--name", name)
	return b.Docker("ps", "--quiet", "--latest", "--filter", "label="+b.Label)
}

// background starts a command of the CLI that stays, and reads the JSON that it prints first.
func (b *bench) background(first any, args ...string) {
	cmd := b.overlaid(append(args, "--json")...)
	stdout, err := cmd.StdoutPipe()
	b.check(err)
	b.Start(cmd)
	b.check(json.NewDecoder(stdout).Decode(first))
}

type object = map[string]any

// server is `pinbox serve`, with a socket to the bridge as the window's page has.
type server struct {
	*bench
	url, token string
	socket     *websocket.Conn
	lastID     int
}

func (b *bench) serve() *server {
	var said map[string]string
	b.background(&said, "serve", "--listen", "127.0.0.1:0")
	token, err := os.ReadFile(said["token_file"])
	b.check(err)
	s := &server{bench: b, url: said["url"], token: strings.TrimSpace(string(token))}
	_, code, _ := strings.Cut(said["link"], "signin=")
	dialer := websocket.Dialer{Subprotocols: []string{"pinbox", s.rest(http.MethodPost, "/session", code)}}
	socket, reply, err := dialer.Dial("ws"+strings.TrimPrefix(s.url, "http")+"/session/bridge", nil)
	b.check(err)
	b.check(reply.Body.Close())
	s.socket = socket
	return s
}

func (s *server) rest(method, path, body string) string {
	request, err := http.NewRequest(method, s.url+path, strings.NewReader(body))
	s.check(err)
	request.Header.Set("Authorization", "Bearer "+s.token)
	reply, err := http.DefaultClient.Do(request)
	s.check(err)
	defer reply.Body.Close()
	text, err := io.ReadAll(reply.Body)
	if s.check(err); reply.StatusCode >= http.StatusMultipleChoices {
		s.t.Fatalf("%s %s: %s", method, path, text)
	}
	return string(text)
}

// send starts an operation on the bridge, and returns its id.
func (s *server) send(operation string, request object) int {
	s.lastID++
	s.check(s.socket.WriteJSON([]object{{"id": s.lastID, "operation": operation, "request": request}}))
	return s.lastID
}

// follow passes on an operation's events or its reply, until it ends or enough returns true.
func follow[T any](s *server, id int, enough func(T) bool) {
	for {
		var frames []struct {
			ID                  int
			Event, Reply, Fault json.RawMessage
		}
		s.check(s.socket.ReadJSON(&frames))
		handled := 0
		for _, frame := range frames {
			if frame.ID != id {
				continue
			}
			s.expect("the bridge's fault", string(frame.Fault), "")
			var value T
			s.check(json.Unmarshal(append(frame.Event, frame.Reply...), &value))
			if handled++; enough(value) || frame.Event == nil {
				return
			}
		}
		s.check(s.socket.WriteJSON([]object{{"id": id, "handled": handled}}))
	}
}

func call[T any](s *server, operation string, request object) (reply T) {
	follow(s, s.send(operation, request), func(value T) bool { reply = value; return true })
	return reply
}
