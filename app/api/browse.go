package api

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"pinbox/backend/github"
	"pinbox/backend/source"
)

// ListHosts returns the GitHub hosts that the user is signed in to, the default first. It runs nothing.
func (s *Service) ListHosts(context.Context, Empty) ([]string, error) { return github.Hosts(), nil }

// RepositoriesRequest asks for an account's repositories.
type RepositoriesRequest struct {
	// Host is the default host when empty.
	Host string `json:"host"`
	// Pages are the pages to get, such as those that failed. None means all.
	Pages []int `json:"pages"`
}

// RepositoryPage is one page of repositories.
type RepositoryPage struct {
	Page  github.Page         `json:"page"`
	Items []github.Repository `json:"items"`
}

// ListRepositories sends the first page at once and the others, in any order, as they arrive.
func (s *Service) ListRepositories(ctx context.Context, request RepositoriesRequest, emit func(RepositoryPage)) error {
	host, err := source.ParseHost(cmp.Or(request.Host, github.DefaultHost()))
	if err != nil {
		return err
	}
	return github.Repositories(ctx, host, request.Pages, func(page github.Page, items []github.Repository) {
		emit(RepositoryPage{Page: page, Items: items})
	})
}

// BranchesRequest asks for a repository's branches.
type BranchesRequest struct {
	Source string `json:"source"`
	// Query keeps the branches whose names contain it, in any case.
	Query string `json:"query"`
	Pages []int  `json:"pages"`
}

// BranchPage is one page of branches.
type BranchPage struct {
	Page  github.Page     `json:"page"`
	Items []github.Branch `json:"items"`
}

// ListBranches sends pages as ListRepositories does. It works for any source.
func (s *Service) ListBranches(ctx context.Context, request BranchesRequest, emit func(BranchPage)) error {
	spec, _, err := s.parseSource(request.Source)
	if err != nil {
		return err
	}
	query := strings.ToLower(strings.TrimSpace(request.Query))
	page := github.Page{Page: 1, Pages: 1}
	// The API has no search, and git lists thousands of branches in one request.
	if query == "" && github.Serves(spec.Repo.Host) {
		err := github.Branches(ctx, spec.Repo, request.Pages, func(page github.Page, items []github.Branch) {
			emit(BranchPage{Page: page, Items: items})
		})
		if !errors.Is(err, github.ErrTooManyPages) {
			return err
		}
		page = github.Page{Page: 2, Pages: 2}
	}
	branches, err := s.resolver().Branches(ctx, spec.Repo)
	if err != nil {
		return err
	}
	emit(BranchPage{Page: page, Items: slices.DeleteFunc(branches, func(branch github.Branch) bool {
		return !strings.Contains(strings.ToLower(branch.Name), query)
	})})
	return nil
}

// PullsRequest asks for a repository's open pull requests.
type PullsRequest struct {
	Source string `json:"source"`
	Pages  []int  `json:"pages"`
}

// PullPage is one page of pull requests.
type PullPage struct {
	Page  github.Page   `json:"page"`
	Items []github.Pull `json:"items"`
}

// ListPulls sends pages as ListRepositories does, and none for a source that is not on GitHub.
func (s *Service) ListPulls(ctx context.Context, request PullsRequest, emit func(PullPage)) error {
	spec, _, err := s.parseSource(request.Source)
	if err != nil || !github.Serves(spec.Repo.Host) {
		return err
	}
	return github.Pulls(ctx, spec.Repo, request.Pages, func(page github.Page, items []github.Pull) {
		emit(PullPage{Page: page, Items: items})
	})
}
