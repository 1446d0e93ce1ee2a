package terminal

import (
	"sync"
	"time"
)

const (
	batchSize  = 32 << 10
	batchEvery = 4 * time.Millisecond
)

// batcher joins the small writes of a flood into few events. A write after a pause, such as the echo
// of a key, goes out at once.
type batcher struct {
	emit func([]byte)

	mu      sync.Mutex
	pending []byte
	pausing bool
	closed  bool
}

func newBatcher(emit func([]byte)) *batcher { return &batcher{emit: emit} }

func (b *batcher) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.pending = append(b.pending, p...)
	if !b.pausing || len(b.pending) >= batchSize {
		b.flush()
	}
	if !b.pausing {
		b.pausing = true
		time.AfterFunc(batchEvery, b.tick)
	}
	return len(p), nil
}

func (b *batcher) tick() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.pausing = len(b.pending) > 0; b.pausing {
		b.flush()
		time.AfterFunc(batchEvery, b.tick)
	}
}

func (b *batcher) flush() {
	if len(b.pending) > 0 && !b.closed {
		b.emit(b.pending)
	}
	b.pending = nil
}

// close sends what is pending. Nothing is emitted afterwards.
func (b *batcher) close() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.flush()
	b.closed = true
}
