// Package tunnel makes connections from inside a sandbox. They all share one exec, because starting
// one takes far longer than connecting does.
package tunnel

import (
	"bufio"
	"context"
	_ "embed"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/netip"
	"strconv"
	"sync"

	"pinbox/backend/access/process"
)

const (
	// MaxConnections is how many connections a tunnel has open at most.
	MaxConnections = 512
	// window is how much each side of a connection may send that the other has not passed on.
	window   = 1 << 20
	maxFrame = 64 << 10
)

// The kinds of frame.
const (
	frameOpen      = 'o'
	frameConnected = 'k'
	frameData      = 'd'
	frameCredit    = 'w'
	frameEOF       = 'e'
	frameClose     = 'c'
)

// Why Dial fails.
var (
	ErrRefused = errors.New("nothing in the sandbox accepts the connection")
	ErrBusy    = errors.New("too many connections to the sandbox are open")
	errEnded   = errors.New("the connection to the sandbox ended")
	errGarbled = errors.New("the sandbox broke the tunnel's protocol")
)

//go:embed relay.pl
var relayScript string

// Address is something to connect to, as the sandbox sees it.
type Address string

// Localhost is a port of the sandbox itself, on whichever of its addresses something listens.
func Localhost(port int) Address { return Address("local " + strconv.Itoa(port)) }

// Socket is a Unix socket in the sandbox.
func Socket(path string) Address { return Address("unix 0 " + path) }

// Host is a port of a name or an IP address.
func Host(host string, port int) Address {
	if host == "localhost" {
		return Localhost(port)
	}
	if ip, err := netip.ParseAddr(host); err == nil && ip.Is6() {
		return Address(fmt.Sprintf("ipv6 %d %s", port, hex.EncodeToString(ip.AsSlice())))
	}
	return Address(fmt.Sprintf("name %d %s", port, host))
}

// Tunnel is the host's end. It trusts nothing that the other end sends.
type Tunnel struct {
	done chan struct{}
	err  error

	sending sync.Mutex
	toRelay io.Writer

	mu     sync.Mutex
	conns  map[uint32]*Conn
	lastID uint32
}

// Open starts a tunnel, which lasts until ctx ends or the sandbox stops.
func Open(ctx context.Context, target process.Target) *Tunnel {
	return over(ctx, func(ctx context.Context, streams process.Streams) error {
		return target.Perl(ctx, relayScript, streams, strconv.Itoa(window))
	})
}

func over(ctx context.Context, relay func(context.Context, process.Streams) error) *Tunnel {
	stdin, toRelay := io.Pipe()
	fromRelay, stdout := io.Pipe()
	t := &Tunnel{done: make(chan struct{}), toRelay: toRelay, conns: map[uint32]*Conn{}}
	ctx, cancel := context.WithCancel(ctx)
	go func() { stdout.CloseWithError(relay(ctx, process.Streams{Stdin: stdin, Stdout: stdout})) }()
	go func() {
		t.err = t.receive(bufio.NewReaderSize(fromRelay, 2*maxFrame))
		cancel()
		stdin.Close()
		fromRelay.Close()
		t.mu.Lock()
		defer t.mu.Unlock()
		for _, conn := range t.conns {
			conn.end(errEnded)
		}
		close(t.done)
	}()
	return t
}

// Wait returns when the tunnel has ended, and says why.
func (t *Tunnel) Wait() error {
	<-t.done
	return t.err
}

// Dial connects from inside the sandbox.
func (t *Tunnel) Dial(ctx context.Context, address Address) (*Conn, error) {
	t.mu.Lock()
	if len(t.conns) >= MaxConnections {
		t.mu.Unlock()
		return nil, ErrBusy
	}
	t.lastID++
	conn := newConn(t, t.lastID)
	t.conns[conn.id] = conn
	t.mu.Unlock()

	defer context.AfterFunc(ctx, func() { conn.Close() })()
	err := t.send(frameOpen, conn.id, []byte(address))
	if err == nil {
		err = conn.awaitConnected()
	}
	if err != nil {
		conn.Close()
		return nil, err
	}
	return conn, nil
}

type header struct {
	Kind     byte
	ID, Size uint32
}

func (t *Tunnel) send(kind byte, id uint32, body []byte) error {
	frame, _ := binary.Append(make([]byte, 0, len(body)+binary.Size(header{})), binary.BigEndian, header{kind, id, uint32(len(body))})
	t.sending.Lock()
	defer t.sending.Unlock()
	if _, err := t.toRelay.Write(append(frame, body...)); err != nil {
		return errEnded
	}
	return nil
}

// receive never waits for a connection's reader, so one that is slow holds up no other.
func (t *Tunnel) receive(frames io.Reader) error {
	buffer := make([]byte, maxFrame)
	for {
		var h header
		if err := binary.Read(frames, binary.BigEndian, &h); err != nil {
			return err
		}
		if h.Size > maxFrame {
			return errGarbled
		}
		body := buffer[:h.Size]
		if _, err := io.ReadFull(frames, body); err != nil {
			return err
		}
		t.mu.Lock()
		conn := t.conns[h.ID]
		t.mu.Unlock()
		if conn != nil && !conn.accept(h.Kind, body) {
			return errGarbled
		}
	}
}

func (t *Tunnel) forget(id uint32) {
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.conns, id)
}
