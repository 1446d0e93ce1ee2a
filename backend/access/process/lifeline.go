package process

import (
	"context"
	_ "embed"
	"io"
	"strconv"
	"time"
)

const (
	// lifelineAfter spares short commands a second exec.
	lifelineAfter = 500 * time.Millisecond
	hangUpLimit   = 10 * time.Second
	queuedOrders  = 16
)

//go:embed lifeline.pl
var lifelineScript string

// lifeline is a second process in the sandbox, which signals the first on our behalf.
type lifeline struct {
	target  Target
	started *pidReader
	orders  chan string
	ended   chan struct{}
}

// follow passes signals on until the process has ended, or ctx has, which it reports.
func (l *lifeline) follow(ctx context.Context, signals <-chan string, ended <-chan struct{}) (cancelled bool) {
	longRunning := time.After(lifelineAfter)
	for {
		select {
		case <-ended:
			return false
		case <-ctx.Done():
			return true
		case <-longRunning:
			l.connect(ctx)
		case signal := <-signals:
			l.connect(ctx)
			l.order(signal)
		}
	}
}

func (l *lifeline) connect(ctx context.Context) {
	if l.orders != nil {
		return
	}
	l.orders, l.ended = make(chan string, queuedOrders), make(chan struct{})
	go func() {
		defer close(l.ended)
		if <-l.started.known; l.started.pid <= 1 {
			return
		}
		root := l.target
		root.Shell.User = "0" // To reach what sudo started.
		// It fails only when the sandbox has stopped, which ends the process too.
		_ = root.Perl(context.WithoutCancel(ctx), lifelineScript, Streams{Stdin: orderReader(l.orders)}, strconv.Itoa(l.started.pid))
	}()
}

func (l *lifeline) order(line string) {
	select {
	case l.orders <- line:
	default:
	}
}

// hangUp ends the process's session and waits for that.
func (l *lifeline) hangUp(ctx context.Context) {
	l.connect(ctx)
	l.finish("hangup", hangUpLimit)
}

// release leaves what the process started in the background running.
func (l *lifeline) release() {
	if l.orders != nil {
		l.finish("release", time.Second)
	}
}

func (l *lifeline) finish(last string, limit time.Duration) {
	l.order(last)
	close(l.orders)
	select {
	case <-l.ended:
	case <-time.After(limit):
	}
}

type orderReader <-chan string

func (r orderReader) Read(p []byte) (int, error) {
	line, open := <-r
	if !open {
		return 0, io.EOF
	}
	return copy(p, line+"\n"), nil
}
