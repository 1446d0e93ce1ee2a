package rest

import (
	"net/http"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"pinbox/backend/lab"
)

func TestAPageThatStopsReadingDoesNotKeepTheServerUp(t *testing.T) {
	t.Parallel()
	s := serve(t, lab.New(t))
	_, code, _ := strings.Cut(s.Link, "signin=")
	dialer := websocket.Dialer{Subprotocols: []string{"pinbox", s.send(t, "", "POST /session", code).is(t, 200)}}
	socket, response, err := dialer.Dial("ws"+strings.TrimPrefix(s.URL, "http")+"/session/bridge", http.Header{"Origin": {s.URL}})
	must(t, err)
	must(t, response.Body.Close())
	defer socket.Close()

	// The refusals make one reply of 10 MB, which is more than a socket's buffers hold.
	const frame = `{"id":1,"operation":"none"}`
	must(t, socket.WriteMessage(websocket.TextMessage, []byte("["+strings.Repeat(frame+",", 65_000)+frame+"]")))
	_, _, err = socket.NextReader()
	must(t, err)

	must(t, s.process.Process.Signal(syscall.SIGTERM))
	defer time.AfterFunc(20*time.Second, func() { _ = s.process.Process.Kill() }).Stop()
	must(t, s.process.Wait())
}
