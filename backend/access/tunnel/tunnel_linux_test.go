package tunnel

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"io"
	"net"
	"os/exec"
	"path/filepath"
	"strconv"
	"sync"
	"testing"
	"time"

	"pinbox/backend/access/process"
)

// local runs the real relay on this machine.
func local(t *testing.T) *Tunnel {
	return over(t.Context(), func(ctx context.Context, streams process.Streams) error {
		cmd := exec.CommandContext(ctx, "perl", "-e", relayScript, strconv.Itoa(window))
		cmd.Stdin, cmd.Stdout, cmd.WaitDelay = streams.Stdin, streams.Stdout, time.Second
		return cmd.Run()
	})
}

func listen(t *testing.T, network, address string, serve func(net.Conn)) (port int) {
	listener, err := net.Listen(network, address)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go func() { defer conn.Close(); serve(conn) }()
		}
	}()
	if tcp, ok := listener.Addr().(*net.TCPAddr); ok {
		return tcp.Port
	}
	return 0
}

func echo(conn net.Conn) { _, _ = io.Copy(conn, conn) }

// scripted is a client that sends its input and keeps what comes back.
type scripted struct {
	io.Reader
	io.Writer
}

func (scripted) Close() error      { return nil }
func (scripted) CloseWrite() error { return nil }

func roundTrip(t *testing.T, through *Tunnel, address Address, size int) {
	conn, err := through.Dial(t.Context(), address)
	if err != nil {
		t.Errorf("%s: %v", address, err)
		return
	}
	sent := make([]byte, size)
	_, _ = rand.Read(sent)
	var received bytes.Buffer
	conn.Join(scripted{bytes.NewReader(sent), &received}, io.Copy)
	if !bytes.Equal(received.Bytes(), sent) {
		t.Errorf("%s: sent %d bytes and got %d others", address, size, received.Len())
	}
}

func TestReachesEveryKindOfAddress(t *testing.T) {
	through, socket := local(t), filepath.Join(t.TempDir(), "a b")
	v4, v6 := listen(t, "tcp", "127.0.0.1:0", echo), listen(t, "tcp", "[::1]:0", echo)
	listen(t, "unix", socket, echo)
	for _, address := range []Address{
		Localhost(v4), Localhost(v6), Localhost(listen(t, "tcp", "127.0.0.7:0", echo)),
		Host("127.0.0.1", v4), Host("::1", v6), Host("localhost", v6), Socket(socket),
	} {
		roundTrip(t, through, address, 10)
	}
	if _, err := through.Dial(t.Context(), Socket(socket+"-not")); !errors.Is(err, ErrRefused) {
		t.Errorf("dialling nothing: %v", err)
	}
}

func TestAStalledConnectionHoldsUpNoOther(t *testing.T) {
	through := local(t)
	flood := listen(t, "tcp", "127.0.0.1:0", func(conn net.Conn) { _, _ = io.Copy(conn, rand.Reader) })
	stalled, err := through.Dial(t.Context(), Localhost(flood))
	if err != nil {
		t.Fatal(err)
	}
	defer stalled.Close()
	go func() { _, _ = io.Copy(stalled, rand.Reader) }()

	address := Localhost(listen(t, "tcp", "127.0.0.1:0", echo))
	var all sync.WaitGroup
	for i := range 40 {
		all.Go(func() { roundTrip(t, through, address, i*i*1000) })
	}
	all.Wait()
}

// FuzzFrames checks that no stream from a sandbox makes the host panic or hold more than a window.
// The stream is a short piece, padded and repeated, because the fuzzer crawls on long inputs.
func FuzzFrames(f *testing.F) {
	f.Add([]byte("d\x00\x00\x00\x01\x00\x00\xff\xff"), uint16(0xffff), uint8(window/maxFrame+1))
	f.Add([]byte("d\x00\x00\x00\x01\xff\xff\xff\xff"), uint16(0), uint8(1))
	f.Add([]byte("w\x00\x00\x00\x01\x00\x00\x00\x01x"), uint16(0), uint8(1))
	zeros := make([]byte, maxFrame)
	f.Fuzz(func(t *testing.T, piece []byte, padding uint16, repeats uint8) {
		var stream []io.Reader
		for range repeats % 8 {
			stream = append(stream, bytes.NewReader(piece), bytes.NewReader(zeros[:padding]))
		}
		through := &Tunnel{}
		conn := newConn(through, 1)
		through.conns = map[uint32]*Conn{1: conn}
		_ = through.receive(io.MultiReader(stream...))
		if conn.received.Len() > window {
			t.Errorf("it holds %d bytes", conn.received.Len())
		}
	})
}
