// Package hostnet reads how the host reaches the network: its proxy and the CAs that it trusts.
package hostnet

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net"
	"net/url"
	"os"
	"runtime"
	"strings"

	"pinbox/backend/secret"
	"pinbox/backend/stdx"
)

// Proxy is the host's proxy settings. Its zero value is no proxy. A password in it is a token: only
// Lend and HostEnv give it out.
type Proxy struct {
	http, https *url.URL
	bypass      string
}

// HostProxy reads the usual variables, or the system's settings when no variable names a proxy.
func HostProxy() Proxy {
	all := variable("all_proxy")
	proxy := Proxy{
		http:   parseProxy(cmp.Or(variable("http_proxy"), all)),
		https:  parseProxy(cmp.Or(variable("https_proxy"), all)),
		bypass: variable("no_proxy"),
	}
	if !proxy.IsSet() {
		return systemProxy()
	}
	return proxy
}

func variable(name string) string {
	return strings.TrimSpace(cmp.Or(os.Getenv(name), os.Getenv(strings.ToUpper(name))))
}

// parseProxy reads a proxy's address as curl does: the scheme may be missing, and the password may
// hold characters that a URL should have escaped.
func parseProxy(text string) *url.URL {
	scheme, rest, found := strings.Cut(text, "://")
	if !found {
		scheme, rest = "http", text
	}
	at := strings.LastIndex(rest, "@")
	address, err := url.Parse(scheme + "://" + rest[at+1:])
	if err != nil || address.Host == "" {
		return nil
	}
	proxy := &url.URL{Scheme: address.Scheme, Host: address.Host}
	if at >= 0 {
		user, password, _ := strings.Cut(rest[:at], ":")
		proxy.User = url.UserPassword(stdx.Unescape(user), stdx.Unescape(password))
	}
	return proxy
}

// IsSet reports whether there is a proxy.
func (p Proxy) IsSet() bool { return p.http != nil || p.https != nil }

// OnLoopback reports whether the proxy is at an address that, in a container, means the container.
func (p Proxy) OnLoopback() bool { return isLoopback(p.http) || isLoopback(p.https) }

func isLoopback(address *url.URL) bool { return address != nil && IsLoopback(address.Hostname()) }

// IsLoopback reports whether host, which has no port, is localhost or a loopback address.
func IsLoopback(host string) bool {
	return strings.EqualFold(host, "localhost") || net.ParseIP(host).IsLoopback()
}

// ContainerProxy is the host's proxy as a container must address it. Off Linux the engine is in a
// virtual machine, which has a name for the host's loopback. If it is still OnLoopback, only a
// container on the host's network reaches it.
func ContainerProxy() Proxy {
	if runtime.GOOS == "linux" {
		return HostProxy()
	}
	return HostProxy().via("host.docker.internal")
}

func (p Proxy) via(host string) Proxy {
	return p.change(func(address *url.URL) {
		if isLoopback(address) {
			address.Host = strings.TrimSuffix(net.JoinHostPort(host, address.Port()), ":")
		}
	})
}

// Env is the settings as NAME=value, with no user or password, for sandboxes and builds.
func (p Proxy) Env() []string {
	return p.change(func(address *url.URL) { address.User = nil }).HostEnv()
}

// HostEnv is the settings as NAME=value with their passwords, for a program on the host.
func (p Proxy) HostEnv() []string {
	var env []string
	set := func(name, value string) { env = append(env, name+"="+value, strings.ToUpper(name)+"="+value) }
	if p.http != nil {
		set("http_proxy", p.http.String())
	}
	if p.https != nil {
		set("https_proxy", p.https.String())
	}
	if p.IsSet() && p.bypass != "" {
		set("no_proxy", strings.Join(strings.FieldsFunc(p.bypass, func(r rune) bool { return r == ',' || r <= ' ' }), ","))
	}
	return env
}

// Lend is a secret.Lender of the settings with their passwords: one NAME=value on each line.
func (p Proxy) Lend(_ context.Context, use func(secret.Token) error) error {
	var lines []byte
	for _, entry := range p.HostEnv() {
		lines = append(append(lines, entry...), '\n')
	}
	return secret.Lend(lines, use)
}

// Format prints the HTTPS proxy's address, and never its password.
func (p Proxy) Format(w fmt.State, _ rune) {
	if address := cmp.Or(p.https, p.http); address != nil {
		_, _ = io.WriteString(w, address.Scheme+"://"+address.Host)
	}
}

func (p Proxy) change(edit func(*url.URL)) Proxy {
	for _, address := range []**url.URL{&p.http, &p.https} {
		if *address != nil {
			*address = new(**address)
			edit(*address)
		}
	}
	return p
}
