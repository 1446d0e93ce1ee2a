package api

import (
	"context"

	"pinbox/backend/access/transfer"
)

// CopyRequest names what to copy, and where to. One path is the host's and one the sandbox's.
type CopyRequest struct {
	Name string `json:"name"`
	From string `json:"from"`
	To   string `json:"to"`
	// WithGit lets .git leave the sandbox.
	WithGit bool `json:"with_git"`
}

// CopyIn copies a file or folder of the host into a sandbox.
func (s *Service) CopyIn(ctx context.Context, request CopyRequest) (transfer.Report, error) {
	target, err := s.Target(ctx, request.Name)
	if err != nil {
		return transfer.Report{}, err
	}
	return transfer.In(ctx, target, request.From, request.To)
}

// CopyOut copies a file or folder of a sandbox to the host.
func (s *Service) CopyOut(ctx context.Context, request CopyRequest) (transfer.Report, error) {
	target, err := s.Target(ctx, request.Name)
	if err != nil {
		return transfer.Report{}, err
	}
	return transfer.Out(ctx, target, request.From, request.To, request.WithGit)
}
