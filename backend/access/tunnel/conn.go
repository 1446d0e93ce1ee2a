package tunnel

import (
	"bytes"
	"encoding/binary"
	"io"
	"net"
	"sync"
)

// Conn is one connection through a tunnel.
type Conn struct {
	tunnel *Tunnel
	id     uint32

	mu        sync.Mutex
	changed   sync.Cond
	connected bool
	received  bytes.Buffer
	eof       bool
	// credit is how much we may still send, and owed how much the relay has sent and not been credited.
	credit, owed int
	err          error
}

func newConn(t *Tunnel, id uint32) *Conn {
	c := &Conn{tunnel: t, id: id, credit: window}
	c.changed.L = &c.mu
	return c
}

// accept takes a frame from the relay, and reports whether it keeps to the protocol.
func (c *Conn) accept(kind byte, body []byte) bool {
	if kind == frameClose {
		c.end(ErrRefused)
		return true
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	defer c.changed.Broadcast()
	switch {
	case kind == frameConnected:
		c.connected = true
	case kind == frameEOF:
		c.eof = true
	case kind == frameCredit && len(body) == 4:
		c.credit += int(binary.BigEndian.Uint32(body))
	case kind == frameData && c.owed+len(body) <= window:
		c.owed += len(body)
		c.received.Write(body)
	default:
		return false
	}
	return true
}

func (c *Conn) end(err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.err == nil {
		c.err = err
	}
	c.changed.Broadcast()
}

func (c *Conn) awaitConnected() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	for !c.connected && c.err == nil {
		c.changed.Wait()
	}
	if c.connected {
		return nil
	}
	return c.err
}

func (c *Conn) Read(p []byte) (int, error) {
	n, repay, err := c.take(p)
	if repay > 0 {
		// If the tunnel has ended, the next read says so.
		_ = c.tunnel.send(frameCredit, c.id, binary.BigEndian.AppendUint32(nil, uint32(repay)))
	}
	return n, err
}

func (c *Conn) take(p []byte) (n, repay int, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for c.received.Len() == 0 {
		if c.eof {
			return 0, 0, io.EOF
		}
		if c.err != nil {
			return 0, 0, c.err
		}
		c.changed.Wait()
	}
	n, _ = c.received.Read(p)
	if read := c.owed - c.received.Len(); read >= window/4 {
		repay, c.owed = read, c.received.Len()
	}
	return n, repay, nil
}

func (c *Conn) Write(p []byte) (written int, err error) {
	for written < len(p) {
		n, err := c.spend(min(len(p)-written, maxFrame))
		if err == nil {
			err = c.tunnel.send(frameData, c.id, p[written:written+n])
		}
		if err != nil {
			return written, err
		}
		written += n
	}
	return written, nil
}

func (c *Conn) spend(most int) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for c.credit <= 0 && c.err == nil {
		c.changed.Wait()
	}
	n := min(most, c.credit)
	c.credit -= n
	return n, c.err
}

// Close drops the connection, with whatever has not been delivered.
func (c *Conn) Close() {
	c.end(net.ErrClosed)
	c.tunnel.forget(c.id)
	_ = c.tunnel.send(frameClose, c.id, nil)
}

// flush waits until the relay has passed on all that was written.
func (c *Conn) flush() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for c.credit < window && c.err == nil {
		c.changed.Wait()
	}
}

// Client is the host's side of a connection.
type Client interface {
	io.ReadWriteCloser
	CloseWrite() error
}

// Join copies between the connection and a client until both have finished, or one fails, and
// closes them. upload copies the client's half, as io.Copy does.
func (c *Conn) Join(client Client, upload func(io.Writer, io.Reader) (int64, error)) {
	abort := func() {
		c.Close()
		client.Close()
	}
	defer abort()
	downloaded := make(chan struct{})
	go func() {
		defer close(downloaded)
		if _, err := io.Copy(client, c); err != nil || client.CloseWrite() != nil {
			abort()
		}
	}()
	if _, err := upload(c, client); err == nil && c.tunnel.send(frameEOF, c.id, nil) == nil {
		<-downloaded
		c.flush()
	}
}
