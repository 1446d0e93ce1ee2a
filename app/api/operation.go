package api

import (
	"context"
	"encoding/json"
	"reflect"

	"pinbox/backend/fault"
)

// Empty is the request or reply of an operation that has none.
type Empty struct{}

// Operation is a Service method that a UI may call. A call has a Reply type; a stream has an Event
// type, and sends events until it is done or cancelled.
type Operation struct {
	Name    string
	Request reflect.Type
	Reply   reflect.Type
	Event   reflect.Type

	invoke func(ctx context.Context, s *Service, request []byte, emit func(any)) (any, error)
}

var (
	errBadRequest = fault.New(fault.Invalid, "bad_request", "The request is not what this operation takes.", "Reload the window.")
	errPanic      = fault.New(fault.Failed, "internal", "Pinbox hit a bug.", "Try again, and report it if it stays.")
)

// Invoke runs the operation on a JSON request. emit may block, which slows a stream down.
func (o Operation) Invoke(ctx context.Context, s *Service, request []byte, emit func(any)) (reply any, failure *fault.Error) {
	defer func() {
		// Nothing of a panic is kept: the request may hold a secret that is being saved.
		if recover() != nil {
			reply, failure = nil, errPanic
		}
	}()
	reply, err := o.invoke(ctx, s, request, emit)
	return reply, fault.From(err)
}

func call[Request, Reply any](name string, method func(*Service, context.Context, Request) (Reply, error)) Operation {
	return Operation{
		Name: name, Request: reflect.TypeFor[Request](), Reply: reflect.TypeFor[Reply](),
		invoke: func(ctx context.Context, s *Service, body []byte, _ func(any)) (any, error) {
			var request Request
			if json.Unmarshal(body, &request) != nil {
				return nil, errBadRequest
			}
			return method(s, ctx, request)
		},
	}
}

func stream[Request, Event any](name string, method func(*Service, context.Context, Request, func(Event)) error) Operation {
	return Operation{
		Name: name, Request: reflect.TypeFor[Request](), Event: reflect.TypeFor[Event](),
		invoke: func(ctx context.Context, s *Service, body []byte, emit func(any)) (any, error) {
			var request Request
			if json.Unmarshal(body, &request) != nil {
				return nil, errBadRequest
			}
			return Empty{}, method(s, ctx, request, func(event Event) { emit(event) })
		},
	}
}
