// Package githost stands in for GitHub and other git hosts: real git over
// HTTPS, LFS and GitHub's REST routes, behind tokens, with a log of what each
// host saw.
package githost

import (
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"syscall"
	"time"

	"pinbox/backend/lab/engine"
	"pinbox/backend/lab/relay"
)

// T is the part of testing.TB that the lab uses, so that programs can use the lab too.
type T interface {
	Helper()
	Fatalf(format string, args ...any)
	Cleanup(func())
}

func check(t T, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("lab: %v", err)
	}
}

// NewToken returns a random token in the shape of gh's.
func NewToken() string { return "gho_" + (rand.Text() + rand.Text())[:36] }

// Network is a set of HTTPS servers that share a CA, and the proxies that lead to them.
type Network struct {
	// CAFile holds the certificate that a client must trust.
	CAFile string

	t      T
	dir    string
	ca     *authority
	routes sync.Map // "name:443" → the address of its listener
}

// NewNetwork keeps its CA certificate and its hosts' repositories in dir. All networks share
// the lab's CA, because Pinbox builds its base image anew for each set of CAs.
func NewNetwork(t T, dir string) *Network {
	t.Helper()
	if engine.LabDir == "" {
		t.Fatalf("this needs the lab: go run ./backend/lab/cmd/lab run -- COMMAND (see docs/testing.md)")
	}
	n := &Network{CAFile: filepath.Join(dir, "ca.pem"), t: t, dir: dir, ca: labAuthority(t)}
	check(t, os.MkdirAll(dir, 0o755))
	check(t, os.WriteFile(n.CAFile, n.ca.pem(), 0o644))
	return n
}

// Serve serves handler over HTTPS on port 443 of a new address, which it
// returns. Through the network's proxies it also answers to names.
func (n *Network) Serve(handler http.Handler, names ...string) (address string) {
	n.t.Helper()
	listener, address := n.listen("443")
	names = append([]string{address}, names...)
	for _, name := range names {
		n.routes.Store(name+":443", listener.Addr().String())
	}
	n.serve(tls.NewListener(listener, &tls.Config{Certificates: []tls.Certificate{n.ca.issue(n.t, names)}}), handler)
	return address
}

// Client returns an HTTP client that trusts the network's CA and reaches all of its servers, and nothing else.
func (n *Network) Client() *http.Client {
	roots := x509.NewCertPool()
	roots.AddCert(n.ca.cert)
	transport := &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}, DialContext: n.dial}
	n.t.Cleanup(transport.CloseIdleConnections)
	return &http.Client{Transport: transport}
}

// listen takes a free address of the lab. The kernel refuses one that another test has.
func (n *Network) listen(port string) (net.Listener, string) {
	n.t.Helper()
	if relay.Needed() { // The address is then only a name, which the proxies know.
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		check(n.t, err)
		return listener, randomAddress()
	}
	for {
		address := randomAddress()
		listener, err := net.Listen("tcp", net.JoinHostPort(address, port))
		if !errors.Is(err, syscall.EADDRINUSE) {
			check(n.t, err)
			return listener, address
		}
	}
}

func randomAddress() string {
	var random [2]byte
	rand.Read(random[:])
	return fmt.Sprintf("%s%d.%d", engine.HostPrefix, 1+random[0]%254, 1+random[1]%254)
}

func (n *Network) serve(listener net.Listener, handler http.Handler) {
	// Clients that hang up or distrust the CA are what some tests are about.
	server := &http.Server{Handler: handler, ReadHeaderTimeout: time.Minute, ErrorLog: log.New(io.Discard, "", 0)}
	go server.Serve(listener) //nolint:errcheck // It returns when closed.
	n.t.Cleanup(func() { server.Close() })
}
