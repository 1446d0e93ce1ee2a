package rest

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"path"
	"reflect"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"pinbox/app/api"
	"pinbox/app/bridge"
)

const (
	jsonType = "application/json"
	// maxBodyBytes limits a request's body.
	maxBodyBytes = 1 << 20
	// neededKey holds a route's access in its metadata.
	neededKey = "access"
)

// route describes one route.
type route struct {
	method, path, id, summary string
	// status defaults to 200, or 204 with no body.
	status int
	// readOnly says that the route changes nothing and asks no other host.
	readOnly bool
}

// reply is a JSON reply, as huma wants it.
type reply[Body any] struct{ Body Body }

func (s *Server) addAPIRoutes(mux *http.ServeMux) {
	// huma has these two settings only as globals.
	huma.NewError, huma.DefaultArrayNullable = newProblem, false
	config := huma.Config{
		OpenAPI: &huma.OpenAPI{
			OpenAPI:  "3.1.0",
			Info:     &huma.Info{Title: "Pinbox", Version: api.Version},
			Servers:  []*huma.Server{{URL: s.URL()}},
			Security: []map[string][]string{{"bearer": {}}},
			Components: &huma.Components{
				Schemas:         huma.NewMapRegistry("#/components/schemas/", schemaName),
				SecuritySchemes: map[string]*huma.SecurityScheme{"bearer": {Type: "http", Scheme: "bearer"}},
			},
		},
		Formats:       map[string]huma.Format{jsonType: {Marshal: marshal, Unmarshal: unmarshal}},
		DefaultFormat: jsonType,
	}
	config.RejectUnknownQueryParameters = true
	routes := humago.New(mux, config)
	routes.UseMiddleware(func(ctx huma.Context, next func(huma.Context)) {
		r, w := humago.Unwrap(ctx)
		// JSON is the only format, and `curl -d` calls it a form.
		r.Header.Set("Content-Type", jsonType)
		if needed, _ := ctx.Operation().Metadata[neededKey].(access); s.tokens.check(w, r, needed) {
			next(ctx)
		}
	})
	addRepoRoutes(routes, s.service)
	addDiscoveryRoutes(routes, s.service)
	addSandboxRoutes(routes, s.service)
	addProgressRoutes(routes, s.service)
	add(routes, route{method: http.MethodPost, path: "/session/links", id: "newSignInLink", summary: "Make a link that signs one browser in", status: http.StatusCreated},
		func(context.Context, *struct{}) (signInLink, error) { return signInLink{Link: s.SignInLink()}, nil })
	mux.HandleFunc("GET /openapi.json", func(w http.ResponseWriter, r *http.Request) {
		if s.tokens.check(w, r, readAccess) {
			writeJSON(w, http.StatusOK, routes.OpenAPI())
		}
	})
}

type signInLink struct {
	Link string `json:"link"`
}

func (r route) operation() huma.Operation {
	needed := fullAccess
	if r.readOnly {
		needed = readAccess
	}
	return huma.Operation{
		Method: r.method, Path: r.path, OperationID: r.id, Summary: r.summary, DefaultStatus: r.status,
		Tags: []string{strings.Split(r.path, "/")[1]}, MaxBodyBytes: maxBodyBytes, Metadata: map[string]any{neededKey: needed},
	}
}

// add registers a route that replies with JSON.
func add[Input, Body any](routes huma.API, r route, handle func(context.Context, *Input) (Body, error)) {
	huma.Register(routes, r.operation(), func(ctx context.Context, input *Input) (*reply[Body], error) {
		body, err := handle(ctx, input)
		return &reply[Body]{Body: body}, problemOf(err)
	})
}

// addAction registers a route that replies with nothing.
func addAction[Input any](routes huma.API, r route, handle func(context.Context, *Input) (api.Empty, error)) {
	huma.Register(routes, r.operation(), func(ctx context.Context, input *Input) (*struct{}, error) {
		_, err := handle(ctx, input)
		return nil, problemOf(err)
	})
}

// schemaName puts the package before a backend type's name, since several have a Page or a Status.
func schemaName(t reflect.Type, hint string) string {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	name := huma.DefaultSchemaNamer(t, hint)
	if !strings.HasPrefix(t.PkgPath(), "pinbox/backend/") {
		return name
	}
	return path.Base(t.PkgPath()) + "." + name
}

func marshal(w io.Writer, value any) error {
	encoded, err := bridge.Marshal(value)
	if err == nil {
		_, err = w.Write(append(encoded, '\n'))
	}
	return err
}

// unmarshal allows the byte order mark that Windows editors put first.
func unmarshal(body []byte, value any) error {
	return json.Unmarshal(bytes.TrimPrefix(body, []byte("\ufeff")), value)
}
