// Package forward lists the ports that listen in a sandbox, and serves them on the host's loopback.
package forward

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"strconv"
	"strings"
	"time"

	"pinbox/backend/access/tunnel"
	"pinbox/backend/fault"
	"pinbox/backend/lock"
)

// Mapping joins a port of the host to one of a sandbox.
type Mapping struct {
	// Local is 0 for the same number as Port if that is free, or else any.
	Local int `json:"local"`
	Port  int `json:"port"`
}

// URL is where a browser finds the port.
func (m Mapping) URL() string { return fmt.Sprintf("http://localhost:%d", m.Local) }

// ParseMapping reads PORT or LOCAL:PORT.
func ParseMapping(text string) (Mapping, error) {
	local, port, both := strings.Cut(strings.TrimSuffix(strings.TrimSpace(text), "/tcp"), ":")
	if !both {
		local, port = "", local
	}
	var m Mapping
	var portErr, localErr error
	m.Port, portErr = strconv.Atoi(port)
	if local != "" && local != "localhost" {
		m.Local, localErr = strconv.Atoi(local)
	}
	if portErr != nil || localErr != nil || !m.valid() {
		return Mapping{}, badPort(text)
	}
	return m, nil
}

func (m Mapping) valid() bool { return m.Port > 0 && m.Port < 1<<16 && m.Local >= 0 && m.Local < 1<<16 }

func badPort(text string) error {
	return fault.New(fault.Invalid, "port_invalid", fmt.Sprintf("%q is not a port.", text),
		"Give a number from 1 to 65535, or LOCAL:PORT to choose the port on this computer.")
}

// Forward is a port that is being served.
type Forward struct {
	Mapping
	listeners []net.Listener
	guard     guard
	release   lock.Release
}

// OwnPort is where `pinbox serve` listens by default. A sandbox is never given it unasked: its page
// could leave a service worker on the origin of Pinbox's own UI.
const OwnPort = 7462

// Listen takes a port on the host's loopback for the sandbox with this id.
func Listen(ctx context.Context, locks lock.Dir, sandboxID string, m Mapping) (*Forward, error) {
	if !m.valid() {
		return nil, badPort(strconv.Itoa(m.Port))
	}
	candidates := []int{m.Local}
	if m.Local == 0 {
		candidates = []int{m.Port, 0, 0, 0}
		if m.Port == OwnPort {
			candidates = candidates[1:]
		}
	}
	for _, port := range candidates {
		listeners, err := listenOnLoopback(port)
		if err != nil {
			continue
		}
		m.Local = listeners[0].Addr().(*net.TCPAddr).Port
		f := &Forward{Mapping: m, listeners: listeners, guard: guard{locks: locks, sandboxID: sandboxID}}
		if f.release, err = f.guard.claim(ctx, m.Local); err != nil {
			f.Close()
			return nil, err
		}
		return f, nil
	}
	return nil, fault.New(fault.Conflict, "port_taken", fmt.Sprintf("Port %d on this computer is in use or reserved.", candidates[0]),
		"Choose another, or give only the sandbox's port and Pinbox picks a free one.")
}

// listenOnLoopback takes the port for both meanings of localhost, where the host has both.
func listenOnLoopback(port int) ([]net.Listener, error) {
	v4, err := net.ListenTCP("tcp4", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: port})
	if err != nil {
		return nil, err
	}
	v6, err := net.ListenTCP("tcp6", &net.TCPAddr{IP: net.IPv6loopback, Port: v4.Addr().(*net.TCPAddr).Port})
	if err == nil {
		return []net.Listener{v4, v6}, nil
	}
	probe, noIPv6 := net.ListenTCP("tcp6", &net.TCPAddr{IP: net.IPv6loopback})
	if noIPv6 != nil {
		return []net.Listener{v4}, nil
	}
	return nil, errors.Join(err, probe.Close(), v4.Close())
}

// Serve passes connections through a tunnel, in the background, until Close. Those that are open
// then last as long as the tunnel.
func (f *Forward) Serve(ctx context.Context, through *tunnel.Tunnel) {
	for _, listener := range f.listeners {
		go func() {
			for {
				client, err := listener.Accept()
				switch {
				case errors.Is(err, net.ErrClosed):
					return
				case err != nil: // Out of file descriptors, until a connection closes.
					time.Sleep(100 * time.Millisecond)
				default:
					go f.join(ctx, through, client.(*net.TCPConn))
				}
			}
		}()
	}
}

func (f *Forward) join(ctx context.Context, through *tunnel.Tunnel, client *net.TCPConn) {
	server, err := through.Dial(ctx, tunnel.Localhost(f.Port))
	if err != nil {
		explain(client, fmt.Sprintf("Port %d: %v.", f.Port, err))
		return
	}
	server.Join(client, func(to io.Writer, _ io.Reader) (int64, error) { return 0, f.guard.copy(to, client) })
}

// Close frees the port.
func (f *Forward) Close() {
	f.release()
	for _, listener := range f.listeners {
		listener.Close()
	}
}
