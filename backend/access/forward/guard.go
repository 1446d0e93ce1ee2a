package forward

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"

	"pinbox/backend/hostnet"
	"pinbox/backend/lock"
)

// maxHead is above what browsers send: Chromium's longest URL is 2 MB.
const maxHead = 4 << 20

var (
	errForeign = errors.New("a page from elsewhere asked")
	// requestStart matches a method and a path, which is how a browser begins.
	requestStart = regexp.MustCompile("^[!#$%&'*+.^_`|~0-9A-Za-z-]+ /")
)

// guard keeps web pages away from a forwarded port, which any page can address: directly, or by
// pointing its own name at 127.0.0.1. Pages on localhost pass, unless another sandbox serves them.
type guard struct {
	locks     lock.Dir
	sandboxID string
}

// claim tells the guards in all of Pinbox's processes whose port this is.
func (g guard) claim(ctx context.Context, port int) (lock.Release, error) {
	anyone, own := g.lockNames(strconv.Itoa(port))
	releaseOwn, err := g.locks.Exclusive(ctx, own)
	if err != nil {
		return releaseOwn, err
	}
	releaseAnyone, err := g.locks.Exclusive(ctx, anyone)
	return func() {
		releaseAnyone()
		releaseOwn()
		g.locks.Forget(anyone)
		g.locks.Forget(own)
	}, err
}

func (g guard) lockNames(port string) (anyone, own string) {
	return "port-" + port, "port-" + port + "-" + g.sandboxID
}

// copy passes a client's bytes on unchanged, and stops before an HTTP request that is not allowed.
// Browsers share a connection between pages of one site, so it reads every request.
func (g guard) copy(server io.Writer, client io.ReadWriter) error {
	in := bufio.NewReaderSize(client, 64<<10)
	for startsRequest(in) {
		head, err := readHead(in)
		if err != nil {
			return err
		}
		request, err := http.ReadRequest(bufio.NewReader(bytes.NewReader(head)))
		if err != nil && isHTTP(head) || err == nil && !g.allows(request) {
			respond(client, http.StatusForbidden, "Pinbox forwards this port for localhost only, and not for other sites' or sandboxes' pages.")
			return errForeign
		}
		if _, err := server.Write(head); err != nil {
			return err
		}
		// No browser sends another request after one of these.
		if request == nil || request.ContentLength < 0 || request.Header.Get("Upgrade") != "" {
			break
		}
		if _, err := io.CopyN(server, in, request.ContentLength); err != nil {
			return err
		}
	}
	_, err := io.Copy(server, in)
	return err
}

// startsRequest looks only at what has arrived, because other protocols may wait for an answer.
func startsRequest(in *bufio.Reader) bool {
	_, _ = in.Peek(1)
	arrived, _ := in.Peek(in.Buffered())
	return requestStart.Match(arrived)
}

// readHead reads up to the blank line after the headers, or only the first line if that is not HTTP.
func readHead(in *bufio.Reader) ([]byte, error) {
	var head []byte
	for first := true; len(head) < maxHead; {
		part, err := in.ReadSlice('\n')
		head = append(head, part...)
		switch {
		case errors.Is(err, bufio.ErrBufferFull):
		case errors.Is(err, io.EOF), first && !isHTTP(head), bytes.HasSuffix(head, []byte("\n\r\n")), bytes.HasSuffix(head, []byte("\n\n")):
			return head, nil
		case err != nil:
			return nil, err
		default:
			first = false
		}
	}
	return nil, errForeign
}

func isHTTP(head []byte) bool {
	line, _, _ := bytes.Cut(head, []byte("\n"))
	return bytes.HasSuffix(bytes.TrimSuffix(line, []byte("\r")), []byte(" HTTP/1.1"))
}

func (g guard) allows(request *http.Request) bool {
	if request.Host != "" && !isLocalSite((&url.URL{Host: request.Host}).Hostname()) {
		return false
	}
	header := request.Header
	// Following a link, such as the way back from a sign-in, shows the page to the user alone.
	if request.Method == http.MethodGet && header.Get("Sec-Fetch-Dest") == "document" {
		return true
	}
	site := header.Get("Sec-Fetch-Site")
	if site == "same-origin" || site == "none" {
		return true
	}
	page := cmp.Or(header.Get("Origin"), header.Get("Referer"))
	if page == "" {
		return site == "" // Not a browser.
	}
	from, err := url.Parse(page)
	if err != nil || !isLocalSite(from.Hostname()) {
		return false
	}
	anyone, own := g.lockNames(cmp.Or(from.Port(), "80"))
	return !g.locks.Held(anyone) || g.locks.Held(own)
}

// isLocalSite adds to loopback the names that browsers keep on it, and that other programs may look up in DNS.
func isLocalSite(host string) bool {
	host = strings.TrimSuffix(strings.ToLower(host), ".")
	return hostnet.IsLoopback(host) || strings.HasSuffix(host, ".localhost")
}

// explain closes a connection that leads nowhere, and tells a browser why.
func explain(client net.Conn, reason string) {
	defer client.Close()
	_ = client.SetDeadline(time.Now().Add(time.Second))
	if startsRequest(bufio.NewReaderSize(client, 64<<10)) {
		respond(client, http.StatusBadGateway, reason)
	}
}

func respond(client io.Writer, status int, text string) {
	fmt.Fprintf(client, "HTTP/1.1 %d %s\r\nContent-Type: text/plain\r\nContent-Length: %d\r\nConnection: close\r\n\r\n%s\n",
		status, http.StatusText(status), len(text)+1, text)
}
