package rest

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"pinbox/app/api"
	"pinbox/backend/github"
)

// Paged is the query of a list that comes 100 items at a time. huma reads only exported embedded types.
type Paged struct {
	Page int `query:"page" minimum:"1" maximum:"10000" default:"1"`
}

type repositoriesQuery struct {
	Paged
	Host string `query:"host" doc:"The default host when left out."`
}

type pullsQuery struct {
	Paged
	Repo string `query:"repo" required:"true" doc:"OWNER/NAME, a URL or a profile's id."`
}

type branchesQuery struct {
	Paged
	Repo  string `query:"repo" required:"true" doc:"OWNER/NAME, a URL or a profile's id."`
	Query string `query:"query" doc:"Keeps the names that contain it, all on one page."`
}

type resolveQuery struct {
	Source string `query:"source" required:"true"`
	Ref    string `query:"ref"`
}

// These routes use the user's GitHub login, so the read-only token has none of them.
func addDiscoveryRoutes(routes huma.API, s *api.Service) {
	add(routes, route{method: http.MethodGet, path: "/github/repositories", id: "listRepositories", summary: "List a page of the account's repositories"},
		func(ctx context.Context, in *repositoriesQuery) (got api.RepositoryPage, err error) {
			err = s.ListRepositories(ctx, api.RepositoriesRequest{Host: in.Host, Pages: []int{in.Page}}, func(page api.RepositoryPage) { got = page })
			return got, pageFailure(got.Page, err)
		})
	add(routes, route{method: http.MethodGet, path: "/github/branches", id: "listBranches", summary: "List a page of a repository's branches"},
		func(ctx context.Context, in *branchesQuery) (got api.BranchPage, err error) {
			err = s.ListBranches(ctx, api.BranchesRequest{Source: in.Repo, Query: in.Query, Pages: []int{in.Page}}, func(page api.BranchPage) { got = page })
			if got.Page.Pages == 1 && in.Page > 1 { // A list from git has only a first page.
				got.Page.Page, got.Items = in.Page, nil
			}
			return got, pageFailure(got.Page, err)
		})
	add(routes, route{method: http.MethodGet, path: "/github/pulls", id: "listPulls", summary: "List a page of a repository's open pull requests"},
		func(ctx context.Context, in *pullsQuery) (got api.PullPage, err error) {
			err = s.ListPulls(ctx, api.PullsRequest{Source: in.Repo, Pages: []int{in.Page}}, func(page api.PullPage) { got = page })
			return got, pageFailure(got.Page, err)
		})
	add(routes, route{method: http.MethodGet, path: "/github/resolve", id: "resolveSource", summary: "Find the commit that a source and a ref mean"},
		func(ctx context.Context, in *resolveQuery) (api.Resolved, error) {
			return s.ResolveSource(ctx, api.ResolveRequest{Source: in.Source, Ref: in.Ref})
		})
}

func pageFailure(page github.Page, err error) error {
	if page.Failure != nil {
		return page.Failure
	}
	return err
}
