package rest

import (
	"context"
	"io"
	"net/http"
	"reflect"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"pinbox/app/api"
	"pinbox/backend/fault"
)

type logInput struct {
	Name   string `path:"name"`
	Follow bool   `query:"follow" doc:"Keep the reply open for what is written later."`
}

func addProgressRoutes(routes huma.API, s *api.Service) {
	progress := route{method: http.MethodGet, path: "/sandboxes/{name}/progress", id: "followSandbox", readOnly: true,
		summary: "Get the sandbox as a line of JSON after each change, until it is ready or has failed"}
	addStream(routes, progress, "application/x-ndjson", reflect.TypeFor[api.Sandbox](), func(ctx context.Context, in *sandboxName) (func(io.Writer), error) {
		found, err := s.GetSandbox(ctx, api.SandboxName{Name: in.Name})
		return func(w io.Writer) {
			if _, err := s.AwaitSandbox(ctx, found.ID, func(now api.Sandbox) { _ = marshal(w, now) }); err != nil {
				_ = marshal(w, problem{Fault: fault.From(err)})
			}
		}, err
	})
	log := route{method: http.MethodGet, path: "/sandboxes/{name}/log", id: "getSandboxLog", readOnly: true,
		summary: "Get the output of builds, hooks and set-up commands"}
	addStream(routes, log, "text/plain; charset=utf-8", reflect.TypeFor[string](), func(ctx context.Context, in *logInput) (func(io.Writer), error) {
		found, err := s.GetSandbox(ctx, api.SandboxName{Name: in.Name})
		return func(w io.Writer) {
			_ = s.SandboxLog(ctx, api.LogRequest{Name: found.ID, Follow: in.Follow}, func(text string) { _, _ = io.WriteString(w, text) })
		}, err
	})
}

// addStream registers a route whose reply is sent piece by piece. begin can still fail it with a status.
func addStream[Input any](routes huma.API, r route, contentType string, piece reflect.Type, begin func(context.Context, *Input) (func(io.Writer), error)) {
	operation := r.operation()
	schema := routes.OpenAPI().Components.Schemas.Schema(piece, true, "")
	operation.Responses = map[string]*huma.Response{"200": {Description: "OK", Content: map[string]*huma.MediaType{contentType: {Schema: schema}}}}
	huma.Register(routes, operation, func(ctx context.Context, input *Input) (*huma.StreamResponse, error) {
		write, err := begin(ctx, input)
		return &huma.StreamResponse{Body: func(ctx huma.Context) {
			_, w := humago.Unwrap(ctx)
			w.Header().Set("Content-Type", contentType)
			_ = http.NewResponseController(w).Flush()
			write(flushing{w})
		}}, problemOf(err)
	})
}

type flushing struct{ w http.ResponseWriter }

func (f flushing) Write(p []byte) (int, error) {
	n, err := f.w.Write(p)
	if err == nil {
		err = http.NewResponseController(f.w).Flush()
	}
	return n, err
}
