package features

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"syscall"
	"time"

	"pinbox/backend/hostnet"
)

var (
	errThisMachine = errors.New("it leads to this machine's own services")
	errNotHTTPS    = errors.New("it is not served over HTTPS")
)

// IsThisMachine reports whether a host, with or without a port, has an address that only this
// machine can reach. A container cannot reach those, so a repository may not either.
func IsThisMachine(ctx context.Context, host string) bool {
	if isLocalName(host) {
		return true
	}
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	addresses, _ := net.DefaultResolver.LookupNetIP(ctx, "ip", hostname(host))
	return slices.ContainsFunc(addresses, isLocalAddress)
}

func isLocalName(host string) bool {
	name := strings.ToLower(strings.TrimSuffix(hostname(host), "."))
	address, _ := netip.ParseAddr(name)
	return strings.HasSuffix("."+name, ".localhost") || isLocalAddress(address)
}

func hostname(host string) string { return (&url.URL{Host: host}).Hostname() }

func isLocalAddress(address netip.Addr) bool {
	address = address.Unmap()
	return address.IsLoopback() || address.IsUnspecified() || address.IsLinkLocalUnicast()
}

// guard checks each request, so that neither a redirect nor a registry's sign-in address gets round it.
type guard struct {
	// direct checks the address as it connects, because a name can resolve differently a second time.
	direct, proxied *http.Transport
}

func newClient(mayBeLocal bool) *http.Client {
	if mayBeLocal {
		return &http.Client{Transport: hostnet.Transport()}
	}
	g := guard{proxied: hostnet.Transport()}
	g.direct = g.proxied.Clone()
	g.direct.DialContext = (&net.Dialer{Timeout: 15 * time.Second, Control: func(_, address string, _ syscall.RawConn) error {
		if isLocalName(address) {
			return errThisMachine
		}
		return nil
	}}).DialContext
	return &http.Client{Transport: g}
}

func (g guard) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.URL.Scheme != "https" {
		return nil, errNotHTTPS
	}
	if proxy, _ := g.proxied.Proxy(request); proxy == nil {
		return g.direct.RoundTrip(request)
	}
	if IsThisMachine(request.Context(), request.URL.Host) {
		return nil, errThisMachine
	}
	return g.proxied.RoundTrip(request)
}

func (g guard) CloseIdleConnections() {
	g.direct.CloseIdleConnections()
	g.proxied.CloseIdleConnections()
}
