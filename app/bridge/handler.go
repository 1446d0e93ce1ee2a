// Package bridge is the Go end of frontend/src/bridge: it runs a page's calls and streams over any
// transport that carries text in order.
package bridge

import (
	"context"

	jsonv2 "github.com/go-json-experiment/json"
	jsonv1 "github.com/go-json-experiment/json/v1"

	"pinbox/app/api"
	"pinbox/backend/fault"
)

// Handler runs one operation on a JSON request. A stream calls emit, which may block.
type Handler func(ctx context.Context, request []byte, emit func(any)) (any, *fault.Error)

// Handlers returns the service's operations by name.
func Handlers(service *api.Service) map[string]Handler {
	handlers := map[string]Handler{}
	for _, operation := range api.Operations() {
		handlers[operation.Name] = func(ctx context.Context, request []byte, emit func(any)) (any, *fault.Error) {
			return operation.Invoke(ctx, service, request, emit)
		}
	}
	return handlers
}

// Marshal is json.Marshal, except that an empty list or map is never null.
func Marshal(value any) ([]byte, error) {
	return jsonv2.Marshal(value, jsonv1.DefaultOptionsV1(), jsonv2.FormatNilSliceAsNull(false), jsonv2.FormatNilMapAsNull(false))
}
