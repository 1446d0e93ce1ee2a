package bridge

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"pgregory.net/rapid"

	"pinbox/app/api"
	"pinbox/backend/fault"
	"pinbox/backend/home"
)

const eventBytes = 10_000

// counter streams as many large, numbered events as it is asked for.
func counter(emitted *atomic.Int64) map[string]Handler {
	return map[string]Handler{"count": func(ctx context.Context, request []byte, emit func(any)) (any, *fault.Error) {
		var count int
		_ = json.Unmarshal(request, &count)
		for n := 0; n < count && ctx.Err() == nil; n++ {
			emit(fmt.Sprintf("%0*d", eventBytes, n))
			emitted.Add(1)
		}
		return api.Empty{}, fault.From(ctx.Err())
	}}
}

type failer interface{ Fatal(args ...any) }

func send(t failer, s *Session, format string, args ...any) {
	if err := s.Accept(fmt.Appendf(nil, format, args...)); err != nil {
		t.Fatal(err)
	}
}

func receive(t failer, s *Session) (frames []response) {
	message, err := s.Next()
	if err == nil {
		err = json.Unmarshal(message, &frames)
	}
	if err != nil {
		t.Fatal(err)
	}
	return frames
}

func TestAStreamWaitsForThePageAndHoldsNoOtherUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var emitted atomic.Int64
		s := NewSession(t.Context(), counter(&emitted))
		defer s.Close()
		send(t, s, `[{"id":1,"operation":"count","request":1000}]`)
		synctest.Wait()
		ahead := int64(len(receive(t, s)))
		if ahead != emitted.Load() || ahead*eventBytes > windowBytes+eventBytes {
			t.Fatalf("%d events were sent and %d emitted before any was handled", ahead, emitted.Load())
		}
		send(t, s, `[{"id":1,"handled":3},{"id":2,"operation":"count","request":2}]`)
		synctest.Wait()
		if more := emitted.Load() - ahead; more != 3+2 {
			t.Fatalf("%d more events were emitted", more)
		}
		receive(t, s)
		send(t, s, `[{"id":1,"cancel":true}]`)
		if last := receive(t, s); len(last) != 1 || last[0].Fault.Kind != fault.Cancelled {
			t.Fatalf("after cancelling: %+v", last)
		}
	})
}

func TestManyStreamsEachArriveWholeAndInOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := NewSession(context.Background(), counter(new(atomic.Int64)))
		defer s.Close()
		lengths := rapid.SliceOfN(rapid.IntRange(0, 40), 1, 6).Draw(t, "lengths")
		for id, length := range lengths {
			send(t, s, `[{"id":%d,"operation":"count","request":%d}]`, id, length)
		}
		got := make([]int, len(lengths))
		for open := len(lengths); open > 0; {
			for _, frame := range receive(t, s) {
				if frame.Event == nil {
					if open--; got[frame.ID] != lengths[frame.ID] || frame.Fault != nil {
						t.Fatalf("stream %d ended after %d events with %v", frame.ID, got[frame.ID], frame.Fault)
					}
					continue
				}
				if frame.Event != fmt.Sprintf("%0*d", eventBytes, got[frame.ID]) {
					t.Fatalf("event %d of stream %d is out of order", got[frame.ID], frame.ID)
				}
				got[frame.ID]++
				send(t, s, `[{"id":%d,"handled":1}]`, frame.ID)
			}
		}
	})
}

func TestTheServicesOperations(t *testing.T) {
	folders, err := home.At(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	service, err := api.Open(t.Context(), folders)
	if err != nil {
		t.Fatal(err)
	}
	defer service.Close()
	if handlers, operations := Handlers(service), api.Operations(); len(handlers) != len(operations) {
		t.Errorf("%d operations share %d names", len(operations), len(handlers))
	}
	s := NewSession(t.Context(), Handlers(service))
	defer s.Close()
	for _, c := range []struct{ call, want string }{
		{`"watchShortlist","request":{}`, `"event":{"favourites":[],"recent":[]}`},
		{`"saveSettings","request":{"cpus":2}`, `"cpus":2`},
		{`"saveSettings","request":{"cpus":-1}`, `"fault":{"kind":"invalid","code":"settings_invalid"`},
		{`"saveSettings","request":[]`, `"code":"bad_request"`},
		{`"Close","request":{}`, `"code":"unknown_operation"`},
	} {
		send(t, s, `[{"id":%d,"operation":%s}]`, len(c.call), c.call)
		if message, _ := s.Next(); !strings.Contains(string(message), c.want) {
			t.Errorf("%s: got %s", c.call, message)
		}
	}
}

func FuzzAccept(f *testing.F) {
	f.Add(`[{"id":1,"operation":"count","request":50},{"id":1,"handled":-4},{"id":1,"handled":99},{"id":1,"operation":"count"}]`)
	f.Add(`[{"id":2,"cancel":true},null]`)
	f.Add(`{"id":`)
	f.Fuzz(func(t *testing.T, message string) {
		s := NewSession(t.Context(), counter(new(atomic.Int64)))
		if err := s.Accept([]byte(message)); err == nil && !json.Valid([]byte(message)) {
			t.Errorf("accepted %q", message)
		}
		if s.Close(); len(s.running) != 0 {
			t.Errorf("%d calls outlived the session", len(s.running))
		}
	})
}
