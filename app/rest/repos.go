package rest

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"reflect"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"pinbox/app/api"
	"pinbox/backend/fault"
	"pinbox/backend/profile"
	"pinbox/backend/source"
)

var errIDFixed = fault.New(fault.Invalid, "id_fixed", "A profile's id cannot be changed.", "Leave id out, or add a new profile.")

type repoID struct {
	ID string `path:"id"`
}

// repoChanges also takes what GET returns, so that a client can change that and send it back.
type repoChanges struct {
	api.ProfileChanges
	Repo *source.Repo `json:"repo,omitempty" readOnly:"true"`
}

type repoPatch struct {
	ID   string `path:"id"`
	Body repoChanges
}

func addRepoRoutes(routes huma.API, s *api.Service) {
	add(routes, route{method: http.MethodGet, path: "/repos", id: "listRepos", summary: "List the repository profiles", readOnly: true},
		func(ctx context.Context, _ *struct{}) ([]profile.Profile, error) {
			return s.ListProfiles(ctx, api.Empty{})
		})
	add(routes, route{method: http.MethodPost, path: "/repos", id: "addRepo", summary: "Add a profile", status: http.StatusCreated},
		func(ctx context.Context, in *struct{ Body repoChanges }) (profile.Profile, error) {
			return s.AddProfile(ctx, in.Body.ProfileChanges)
		})
	add(routes, route{method: http.MethodGet, path: "/repos/{id}", id: "getRepo", summary: "Get a profile", readOnly: true},
		func(ctx context.Context, in *repoID) (profile.Profile, error) {
			return s.GetProfile(ctx, api.ProfileID{ID: in.ID})
		})
	add(routes, route{method: http.MethodPatch, path: "/repos/{id}", id: "updateRepo", summary: "Change the fields that are sent; null empties one"},
		func(ctx context.Context, in *repoPatch) (profile.Profile, error) {
			if in.Body.ID != "" && in.Body.ID != in.ID {
				return profile.Profile{}, errIDFixed
			}
			return s.UpdateProfile(ctx, api.ProfileChanges{ID: in.ID, Changes: in.Body.Changes})
		})
	addAction(routes, route{method: http.MethodDelete, path: "/repos/{id}", id: "removeRepo", summary: "Forget a profile; its files and sandboxes stay"},
		func(ctx context.Context, in *repoID) (api.Empty, error) {
			return s.RemoveProfile(ctx, api.ProfileID{ID: in.ID})
		})
	add(routes, route{method: http.MethodGet, path: "/repos/{id}/workflows", id: "listRepoWorkflows", summary: "List the workflows, and which are on offer", readOnly: true},
		func(ctx context.Context, in *repoID) (api.WorkflowList, error) {
			return s.ListWorkflows(ctx, api.WorkflowsRequest{Profile: in.ID})
		})
	add(routes, route{method: http.MethodGet, path: "/repos/{id}/image-layer", id: "getRepoImageLayer", summary: "Read the profile's Dockerfile fragment", readOnly: true},
		func(ctx context.Context, in *repoID) (api.ImageLayer, error) {
			return s.GetImageLayer(ctx, api.ProfileID{ID: in.ID})
		})
}

// UnmarshalJSON makes a null empty its field. Plain decoding takes it for a field that was not sent.
func (c *repoChanges) UnmarshalJSON(body []byte) error {
	var sent map[string]json.RawMessage
	if err := errors.Join(json.Unmarshal(body, &c.ProfileChanges), json.Unmarshal(body, &sent)); err != nil {
		return err
	}
	for field, value := range reflect.ValueOf(&c.Changes).Elem().Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if string(sent[name]) == "null" && value.Kind() == reflect.Pointer {
			value.Set(reflect.New(field.Type.Elem()))
		}
	}
	return nil
}
