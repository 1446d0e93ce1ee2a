package lab

import (
	"fmt"
	"os"
	"runtime"
	"sync"

	"pinbox/backend/lab/githost"
)

// Program lets a program use the lab as a test does. It returns the first
// failure, after the clean-up, which also runs when stop delivers.
func Program(stop <-chan os.Signal, body func(t githost.T)) error {
	p := &program{failure: make(chan error, 1)}
	go func() {
		body(p)
		p.end(nil)
	}()
	var err error
	select {
	case err = <-p.failure:
	case <-stop:
	}
	for cleanup := p.pop(); cleanup != nil; cleanup = p.pop() {
		done := make(chan struct{})
		go func() { // A failure in it ends only its goroutine.
			defer close(done)
			cleanup()
		}()
		<-done
	}
	return err
}

type program struct {
	failure  chan error
	mu       sync.Mutex
	cleanups []func()
}

func (p *program) Helper() {}

func (p *program) Fatalf(format string, args ...any) {
	p.end(fmt.Errorf(format, args...))
	runtime.Goexit()
}

func (p *program) end(err error) {
	select {
	case p.failure <- err:
	default:
	}
}

func (p *program) Cleanup(cleanup func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.cleanups = append(p.cleanups, cleanup)
}

func (p *program) pop() (cleanup func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if last := len(p.cleanups) - 1; last >= 0 {
		cleanup, p.cleanups = p.cleanups[last], p.cleanups[:last]
	}
	return cleanup
}
