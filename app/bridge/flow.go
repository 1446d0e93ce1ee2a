package bridge

import (
	"context"
	"sync"
)

// windowBytes is how far a stream may run ahead of the page.
const windowBytes = 256 << 10

// flow is one running call. It holds a stream back while the page is behind.
type flow struct {
	ctx    context.Context
	cancel context.CancelFunc

	room *sync.Cond
	// sizes are those of the events that the page has not handled yet, and ahead is their sum.
	sizes []int
	ahead int
}

func newFlow(ctx context.Context) *flow {
	f := &flow{room: sync.NewCond(&sync.Mutex{})}
	f.ctx, f.cancel = context.WithCancel(ctx)
	context.AfterFunc(f.ctx, func() { f.handled(0) })
	return f
}

// admit waits for room for an event. It reports false when the call was cancelled.
func (f *flow) admit(size int) bool {
	f.room.L.Lock()
	defer f.room.L.Unlock()
	for f.ahead >= windowBytes && f.ctx.Err() == nil {
		f.room.Wait()
	}
	if f.ctx.Err() != nil {
		return false
	}
	f.sizes = append(f.sizes, size)
	f.ahead += size
	return true
}

func (f *flow) handled(count int) {
	f.room.L.Lock()
	defer f.room.L.Unlock()
	count = max(0, min(count, len(f.sizes)))
	for _, size := range f.sizes[:count] {
		f.ahead -= size
	}
	f.sizes = f.sizes[count:]
	f.room.Broadcast()
}
