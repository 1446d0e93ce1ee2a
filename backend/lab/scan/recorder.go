package scan

import (
	"bytes"
	"context"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"slices"
	"strings"
	"sync"
	"time"
)

// Call is one request to the Docker API, with all that went each way.
type Call struct {
	Method, Path string
	// Request is the query, headers and body, and what an attached stream other than an exec's was sent.
	Request Log
	// Stdin is what an exec was sent.
	Stdin Log
	// Reply is the headers and body, or an attached stream's output.
	Reply Log
}

// Log is a buffer that can be read while it is written.
type Log struct {
	mu   sync.Mutex
	data bytes.Buffer
}

func (l *Log) Write(data []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.data.Write(data)
}

func (l *Log) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.data.String()
}

// Recorder is a proxy for a Docker socket.
type Recorder struct {
	server    *http.Server
	transport *http.Transport
	mu        sync.Mutex
	calls     []*Call
	before    func(*http.Request)
}

// Record serves the engine's socket at another path.
func Record(engineSocket, socket string) (*Recorder, error) {
	listener, err := net.Listen("unix", socket)
	if err != nil {
		return nil, err
	}
	r := &Recorder{transport: &http.Transport{
		DisableCompression: true,
		DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
			return new(net.Dialer).DialContext(ctx, "unix", engineSocket)
		},
	}}
	r.server = &http.Server{Handler: r, ReadHeaderTimeout: time.Minute}
	go r.server.Serve(listener) //nolint:errcheck // It returns when closed.
	return r, nil
}

// Close stops the proxy.
func (r *Recorder) Close() {
	r.server.Close()
	r.transport.CloseIdleConnections()
}

// Calls lists the calls so far, oldest first.
func (r *Recorder) Calls() []*Call {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.calls)
}

// Before has hook called before each request goes on, which is the moment to inject a fault. Nil removes it.
func (r *Recorder) Before(hook func(*http.Request)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.before = hook
}

func (r *Recorder) ServeHTTP(w http.ResponseWriter, req *http.Request) {
	call := &Call{Method: req.Method, Path: req.URL.Path}
	r.mu.Lock()
	r.calls = append(r.calls, call)
	before := r.before
	r.mu.Unlock()
	head, _ := httputil.DumpRequest(req, false) // Without the body it reads nothing.
	_, _ = call.Request.Write(head)
	if before != nil {
		before(req)
	}
	req.Body = &tap{ReadCloser: req.Body, read: &call.Request}
	_ = http.NewResponseController(w).EnableFullDuplex() // A build answers while its context still arrives.

	proxy := httputil.ReverseProxy{
		Transport: r.transport, FlushInterval: -1, ErrorLog: log.New(io.Discard, "", 0),
		Rewrite: func(p *httputil.ProxyRequest) { p.Out.URL.Scheme, p.Out.URL.Host = "http", "docker" },
		// An engine that is down hangs up; it does not answer 502.
		ErrorHandler: func(http.ResponseWriter, *http.Request, error) { panic(http.ErrAbortHandler) },
		ModifyResponse: func(reply *http.Response) error {
			written := &call.Request
			if strings.Contains(call.Path, "/exec/") {
				written = &call.Stdin
			}
			reply.Body = &tap{reply.Body, &call.Reply, written}
			return reply.Header.Write(&call.Reply)
		},
	}
	proxy.ServeHTTP(w, req)
}

// tap copies a body into logs. The body of an upgraded reply is written to as well.
type tap struct {
	io.ReadCloser
	read, written *Log
}

func (t *tap) Read(data []byte) (int, error) { return io.TeeReader(t.ReadCloser, t.read).Read(data) }

func (t *tap) Write(data []byte) (int, error) {
	return io.MultiWriter(t.written, t.ReadCloser.(io.Writer)).Write(data)
}

func (t *tap) CloseWrite() error { return t.ReadCloser.(interface{ CloseWrite() error }).CloseWrite() }
