package bridge

import (
	"context"
	"encoding/json"
	"sync"

	"pinbox/backend/fault"
)

const (
	// MaxMessageBytes and maxFrames limit one message from the page.
	MaxMessageBytes = 16 << 20
	maxFrames       = 1 << 16
	// maxRunning limits a page's calls and streams at one time.
	maxRunning = 2048
)

var (
	errUnknownOperation = fault.New(fault.NotFound, "unknown_operation", "This version of Pinbox has no such operation.", "Reload the window.")
	errTooMany          = fault.New(fault.Unavailable, "too_many_calls", "Too many operations are running at once.", "Reload the window.")
	errBadMessage       = fault.New(fault.Invalid, "bad_message", "The page sent something that Pinbox cannot read.", "Reload the window.")
)

// request is a frame from the page. It starts, acknowledges or cancels the call with its id.
type request struct {
	ID        int64           `json:"id"`
	Operation string          `json:"operation"`
	Request   json.RawMessage `json:"request"`
	// Handled is how many more of a stream's events the page has dealt with.
	Handled int  `json:"handled"`
	Cancel  bool `json:"cancel"`
}

// response is a frame to the page. A call's last frame has a reply or a fault.
type response struct {
	ID    int64        `json:"id"`
	Event any          `json:"event,omitempty"`
	Reply any          `json:"reply,omitempty"`
	Fault *fault.Error `json:"fault,omitempty"`
}

// Session is one page's connection. A message in either direction is a JSON list of frames.
type Session struct {
	handlers map[string]Handler
	ctx      context.Context
	cancel   context.CancelFunc
	calls    sync.WaitGroup
	// waiting has a value when outbox may hold frames.
	waiting chan struct{}

	mu      sync.Mutex
	running map[int64]*flow
	outbox  []byte
}

// NewSession returns a session that lasts until it is closed or ctx ends.
func NewSession(ctx context.Context, handlers map[string]Handler) *Session {
	ctx, cancel := context.WithCancel(ctx)
	return &Session{handlers: handlers, ctx: ctx, cancel: cancel, waiting: make(chan struct{}, 1), running: map[int64]*flow{}}
}

// Close cancels what is running and waits for it.
func (s *Session) Close() {
	s.mu.Lock()
	s.cancel()
	s.mu.Unlock()
	s.calls.Wait()
}

// Accept takes a message from the page. It does not wait for the calls that it starts.
func (s *Session) Accept(message []byte) error {
	var frames []request
	var counted []struct{} // It takes no memory, where a frame takes twenty times its text.
	if len(message) > MaxMessageBytes || len(message) > maxFrames && (json.Unmarshal(message, &counted) != nil || len(counted) > maxFrames) ||
		json.Unmarshal(message, &frames) != nil {
		return errBadMessage
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.ctx.Err(); err != nil {
		return err
	}
	for _, frame := range frames {
		switch call := s.running[frame.ID]; {
		case call == nil && frame.Operation != "":
			s.start(frame)
		case call == nil: // It ended while this frame was on its way.
		case frame.Cancel:
			call.cancel()
		default:
			call.handled(frame.Handled)
		}
	}
	return nil
}

// Next waits for the next message to the page. It fails once the session has ended.
func (s *Session) Next() ([]byte, error) {
	for {
		select {
		case <-s.ctx.Done():
			return nil, s.ctx.Err()
		case <-s.waiting:
		}
		s.mu.Lock()
		message := s.outbox
		s.outbox = nil
		s.mu.Unlock()
		if len(message) > 0 {
			return append(message, ']'), nil
		}
	}
}

func (s *Session) start(frame request) {
	handler := s.handlers[frame.Operation]
	switch {
	case handler == nil:
		s.post(encode(response{ID: frame.ID, Fault: errUnknownOperation}))
	case len(s.running) >= maxRunning:
		s.post(encode(response{ID: frame.ID, Fault: errTooMany}))
	default:
		call := newFlow(s.ctx)
		s.running[frame.ID] = call
		s.calls.Go(func() { s.run(call, handler, frame) })
	}
}

func (s *Session) run(call *flow, handler Handler, frame request) {
	defer call.cancel()
	reply, failure := handler(call.ctx, frame.Request, func(event any) {
		encoded := encode(response{ID: frame.ID, Event: event})
		if call.admit(len(encoded)) {
			s.mu.Lock()
			defer s.mu.Unlock()
			s.post(encoded)
		}
	})
	if failure != nil {
		reply = nil
	}
	last := encode(response{ID: frame.ID, Reply: reply, Fault: failure})
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.running, frame.ID)
	s.post(last)
}

// post queues a frame. The caller holds mu.
func (s *Session) post(frame []byte) {
	separator := byte(',')
	if len(s.outbox) == 0 {
		separator = '['
	}
	s.outbox = append(append(s.outbox, separator), frame...)
	select {
	case s.waiting <- struct{}{}:
	default:
	}
}

func encode(frame response) []byte {
	encoded, err := Marshal(frame)
	if err != nil {
		return encode(response{ID: frame.ID, Fault: fault.From(err)})
	}
	return encoded
}
