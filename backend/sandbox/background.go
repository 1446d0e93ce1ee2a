package sandbox

import (
	"context"
	"errors"
	"sync"
)

// errSuspended, as the cause of a context's end, leaves a creation to be resumed. Any other end
// cancels it.
var errSuspended = errors.New("suspended")

// Background runs work that outlives the request that began it.
type Background struct {
	ctx     context.Context //nolint:containedctx // It is the program's lifetime.
	suspend context.CancelCauseFunc
	running sync.WaitGroup
}

// NewBackground returns a Background with no work.
func NewBackground() *Background {
	ctx, suspend := context.WithCancelCause(context.Background())
	return &Background{ctx: ctx, suspend: suspend}
}

// Go starts work.
func (b *Background) Go(work func(ctx context.Context)) { b.running.Go(func() { work(b.ctx) }) }

// Suspend interrupts all work and waits for it. A creation is left for the next start to resume.
func (b *Background) Suspend() {
	b.suspend(errSuspended)
	b.running.Wait()
}
