package api

import (
	"context"

	"pinbox/backend/devcontainer"
	"pinbox/backend/fault"
)

func approvalOperations() []Operation {
	return []Operation{
		call("listApprovals", (*Service).ListApprovals),
		call("revokeApprovals", (*Service).RevokeApprovals),
	}
}

// Approvals is what one repository's dev container may have from the host without asking.
type Approvals struct {
	Repository string   `json:"repository"`
	URL        string   `json:"url"`
	Requests   []string `json:"requests"`
}

// ListApprovals lists the repositories that have approvals.
func (s *Service) ListApprovals(context.Context, Empty) ([]Approvals, error) {
	stored, err := devcontainer.Approvals(s.store).List()
	list := make([]Approvals, len(stored))
	for i, approved := range stored {
		list[i] = Approvals{Repository: approved.Repo.String(), URL: approved.Repo.URL(), Requests: approved.Requests}
	}
	return list, err
}

// RevokeRequest names a repository in any way that create accepts.
type RevokeRequest struct {
	Source string `json:"source"`
}

// RevokeApprovals makes a repository's next sandbox ask again. Existing ones keep what they have.
func (s *Service) RevokeApprovals(_ context.Context, request RevokeRequest) (Empty, error) {
	spec, _, err := s.parseSource(request.Source)
	if err != nil {
		return Empty{}, err
	}
	stored := devcontainer.Approvals(s.store)
	if _, found, err := stored.Get(spec.Repo.Key()); err != nil {
		return Empty{}, err
	} else if !found {
		return Empty{}, fault.New(fault.NotFound, "no_approvals", "Nothing is approved for "+spec.Repo.String()+".", "Check the name.").WithCommand("pinbox approvals")
	}
	return Empty{}, stored.Delete(spec.Repo.Key())
}
