package rest

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"pinbox/app/api"
	"pinbox/backend/box"
	"pinbox/backend/sandbox"
)

type sandboxName struct {
	Name string `path:"name" doc:"A sandbox's name or id."`
}

type createInput struct {
	Wait bool `query:"wait" doc:"Reply only when the sandbox is ready. What would need an answer is refused."`
	Body api.CreateRequest
}

type deleteInput struct {
	Name  string `path:"name"`
	Force bool   `query:"force" doc:"Delete it although it has unsaved work, which is then kept for seven days."`
}

type answerInput struct {
	Name     string `path:"name"`
	Question string `query:"question" doc:"The id of the question. If another is open by now, the answer is refused."`
	Body     box.Answer
}

// byName adapts a service method to a route with a sandbox's name in its path.
func byName[Reply any](method func(context.Context, api.SandboxName) (Reply, error)) func(context.Context, *sandboxName) (Reply, error) {
	return func(ctx context.Context, in *sandboxName) (Reply, error) {
		return method(ctx, api.SandboxName{Name: in.Name})
	}
}

func addSandboxRoutes(routes huma.API, s *api.Service) {
	post := func(verb, summary string) route {
		return route{method: http.MethodPost, path: "/sandboxes/{name}/" + verb, id: verb + "Sandbox", summary: summary}
	}
	add(routes, route{method: http.MethodGet, path: "/sandboxes", id: "listSandboxes", summary: "List the sandboxes", readOnly: true},
		func(ctx context.Context, _ *struct{}) (api.SandboxList, error) {
			return s.ListSandboxes(ctx, api.Empty{})
		})
	add(routes, route{method: http.MethodPost, path: "/sandboxes", id: "createSandbox", summary: "Record a sandbox and begin to build it", status: http.StatusCreated},
		func(ctx context.Context, in *createInput) (api.Sandbox, error) { return create(ctx, s, in) })
	add(routes, route{method: http.MethodGet, path: "/sandboxes/{name}", id: "getSandbox", summary: "Get a sandbox", readOnly: true}, byName(s.GetSandbox))
	add(routes, route{method: http.MethodDelete, path: "/sandboxes/{name}", id: "deleteSandbox", summary: "Delete a sandbox, unless it has unsaved work"},
		func(ctx context.Context, in *deleteInput) (sandbox.Deletion, error) {
			return s.DeleteSandbox(ctx, api.DeleteRequest{Name: in.Name, Force: in.Force})
		})
	add(routes, post("start", "Start a sandbox"), byName(s.StartSandbox))
	addAction(routes, post("stop", "Stop a sandbox"), byName(s.StopSandbox))
	add(routes, post("retry", "Finish a failed creation at the recorded commit"), byName(s.RetrySandbox))
	addAction(routes, post("cancel", "Cancel a creation"), byName(s.CancelSandbox))
	add(routes, post("restore", "Bring back a deleted sandbox"), func(ctx context.Context, in *sandboxName) (api.Sandbox, error) {
		return s.RestoreSandbox(ctx, api.RestoreRequest{Name: in.Name})
	})
	addAction(routes, post("answer", "Answer the question that a creation is waiting on"), func(ctx context.Context, in *answerInput) (api.Empty, error) {
		return s.AnswerQuestion(ctx, api.AnswerRequest{Name: in.Name, Question: in.Question, Answer: in.Body})
	})
}

func create(ctx context.Context, s *api.Service, in *createInput) (api.Sandbox, error) {
	in.Body.Unattended = in.Body.Unattended || in.Wait
	created, err := s.CreateSandbox(ctx, in.Body)
	if err != nil || !in.Wait {
		return created, err
	}
	if created, err = s.AwaitSandbox(ctx, created.ID, func(api.Sandbox) {}); err == nil && created.Failure != nil {
		err = created.Failure.WithDetails("sandbox: " + created.Name)
	}
	return created, err
}
