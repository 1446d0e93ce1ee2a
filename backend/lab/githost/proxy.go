package githost

import (
	"context"
	"encoding/base64"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"sync"

	"pinbox/backend/lab/relay"
)

// Proxy is a CONNECT proxy that leads to the network's servers and nowhere else.
type Proxy struct {
	// URL is for HTTPS_PROXY. It includes the password.
	URL string

	network       *Network
	authorization string
	mu            sync.Mutex
	tunnels       []string
}

// AddProxy starts a proxy, which demands password unless that is empty.
func (n *Network) AddProxy(password string) *Proxy {
	n.t.Helper()
	listener, address := n.listenAsProxy()
	p, location := &Proxy{network: n}, url.URL{Scheme: "http", Host: address}
	if password != "" {
		location.User = url.UserPassword("lab", password)
		p.authorization = "Basic " + base64.StdEncoding.EncodeToString([]byte("lab:"+password))
	}
	p.URL = location.String()
	n.serve(listener, p)
	return p
}

func (n *Network) listenAsProxy() (net.Listener, string) {
	n.t.Helper()
	if relay.Needed() {
		listener, address, err := relay.Listen()
		check(n.t, err)
		return listener, address
	}
	listener, _ := n.listen(relay.Port)
	return listener, listener.Addr().String()
}

// Tunnels lists the "host:port" of each tunnel opened so far.
func (p *Proxy) Tunnels() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.tunnels)
}

func (p *Proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if p.authorization != "" && r.Header.Get("Proxy-Authorization") != p.authorization {
		w.Header().Set("Proxy-Authenticate", `Basic realm="lab"`)
		w.WriteHeader(http.StatusProxyAuthRequired)
		return
	}
	if r.Method != http.MethodConnect {
		w.WriteHeader(http.StatusMethodNotAllowed)
		return
	}
	server, err := p.network.dial(r.Context(), "tcp", r.Host)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadGateway)
		return
	}
	defer server.Close()
	client, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer client.Close()
	p.mu.Lock()
	p.tunnels = append(p.tunnels, r.Host)
	p.mu.Unlock()

	_, _ = io.WriteString(client, "HTTP/1.1 200 Connection established\r\n\r\n") // If it has left, the splice ends at once.
	relay.Splice(server, struct {
		io.Reader
		io.WriteCloser
	}{buffered.Reader, client})
}

func (n *Network) dial(ctx context.Context, _, target string) (net.Conn, error) {
	address, ok := n.routes.Load(target)
	if !ok {
		return nil, fmt.Errorf("%s is not in the lab", target)
	}
	return new(net.Dialer).DialContext(ctx, "tcp", address.(string))
}
