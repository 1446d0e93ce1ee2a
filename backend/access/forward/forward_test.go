package forward

import (
	"bytes"
	"io"
	"slices"
	"strings"
	"testing"

	"pinbox/backend/lock"
)

// pass returns what the guard lets through to the server.
func pass(g guard, sent string) string {
	var server bytes.Buffer
	_ = g.copy(&server, struct {
		io.Reader
		io.Writer
	}{strings.NewReader(sent), io.Discard})
	return server.String()
}

func request(method, host string, headers ...string) string {
	return strings.Join(slices.Concat([]string{method + " / HTTP/1.1", "Host: " + host}, headers), "\r\n") + "\r\n\r\n"
}

func TestGuard(t *testing.T) {
	locks := lock.Dir(t.TempDir())
	ours, theirs := guard{locks, "ours"}, guard{locks, "theirs"}
	for port, owner := range map[int]guard{3000: ours, 4000: theirs} {
		release, err := owner.claim(t.Context(), port)
		if err != nil {
			t.Fatal(err)
		}
		defer release()
	}
	const host, cross, link = "localhost:8000", "Sec-Fetch-Site: cross-site", "Sec-Fetch-Dest: document"
	for name, sent := range map[string]string{
		"curl":                      request("GET", "127.0.0.1:8000"),
		"its own page":              request("POST", "[::1]:8000", "Sec-Fetch-Site: same-origin", "Origin: null", "Content-Length: 5") + "GET /",
		"IPv4 written as IPv6":      request("GET", "[::ffff:7f00:1]:8000"),
		"a subdomain":               request("GET", "App.localhost:8000"),
		"a link from elsewhere":     request("GET", host, cross, link, "Referer: https://example.com/"),
		"its sandbox's other port":  request("PUT", host, "Sec-Fetch-Site: same-site", "Origin: http://localhost:3000"),
		"a page of the user's own":  request("PUT", host, "Origin: http://localhost:5173"),
		"a WebSocket":               request("GET", host, "Origin: http://localhost:3000", "Upgrade: websocket") + "GET /\x00",
		"a chunked body":            request("POST", host, "Transfer-Encoding: chunked") + "1\r\na\r\n0\r\n\r\n",
		"binary":                    "\x16\x03\x01\x00",
		"a text protocol":           "GET /key\r\nPING\r\n",
		"a header of 200 kilobytes": request("GET", host, "Cookie: "+strings.Repeat("a", 200_000)),
	} {
		if got := pass(ours, sent); got != sent {
			t.Errorf("%s: %.200q passed", name, got)
		}
	}
	allowed := request("POST", host, "Content-Length: 2") + "ab"
	for name, sent := range map[string]string{
		"a rebound name":         request("GET", "example.com:8000", "Sec-Fetch-Site: same-origin", link),
		"a lookalike":            request("GET", "localhost.example.com"),
		"a form":                 request("POST", host, cross, link, "Origin: https://example.com"),
		"an image":               request("GET", host, cross),
		"a frame":                request("GET", host, cross, "Sec-Fetch-Dest: iframe", "Referer: https://example.com/"),
		"a WebSocket":            request("GET", host, "Origin: https://example.com", "Upgrade: websocket"),
		"a hidden origin":        request("POST", host, "Origin: null"),
		"another sandbox's page": request("GET", host, "Sec-Fetch-Site: same-site", "Origin: http://127.0.0.1:4000"),
		"a path that Go refuses": strings.Replace(request("POST", host, cross), " / ", " /%zz ", 1),
		"a very long path":       strings.Replace(request("POST", host, cross), " / ", " /"+strings.Repeat("a", 200_000)+" ", 1),
	} {
		if got := pass(ours, sent); got != "" {
			t.Errorf("%s: %.200q passed", name, got)
		}
		if got := pass(ours, allowed+sent); got != allowed {
			t.Errorf("%s, on a shared connection: %.200q passed", name, got)
		}
	}
}

func FuzzGuardNeverAltersBytes(f *testing.F) {
	f.Add(request("POST", "localhost", "Content-Length: 3") + "abcGET / HTTP/1.1\n\n")
	g := guard{locks: lock.Dir(f.TempDir())}
	f.Fuzz(func(t *testing.T, sent string) {
		if got := pass(g, sent); !strings.HasPrefix(sent, got) {
			t.Errorf("%q became %q", sent, got)
		}
	})
}

func TestParseMapping(t *testing.T) {
	for text, want := range map[string]Mapping{
		"3000": {0, 3000}, "8080:80": {8080, 80}, ":80": {0, 80}, "localhost:3000": {0, 3000}, "53/tcp": {0, 53},
		"": {}, "0": {}, "65536": {}, "-1:80": {}, "0.0.0.0:80": {}, "0.0.0.0:80:80": {}, "http": {},
	} {
		if got, err := ParseMapping(text); got != want || (err != nil) != (want == Mapping{}) {
			t.Errorf("%q is %v, %v", text, got, err)
		}
	}
}

func TestListenersAreSortedAndPlain(t *testing.T) {
	got := parseListeners("8080 node \t80 \x1b[31mred\t99999 no\tjunk\t22 ")
	if want := []Listener{{22, ""}, {80, "␛[31mred"}, {8080, "node"}}; !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}
