package api

import (
	"cmp"
	"context"
	"io"
	"os"
	"path/filepath"
	"time"

	"pinbox/backend/work"
)

func workOperations() []Operation {
	return []Operation{
		call("getChanges", (*Service).GetChanges),
		call("planPush", (*Service).PlanPush),
		call("push", (*Service).Push),
		call("pull", (*Service).Pull),
		call("getDrift", (*Service).GetDrift),
		call("exportWork", (*Service).ExportWork),
	}
}

// ChangesRequest selects a sandbox's changes.
type ChangesRequest struct {
	Name string `json:"name"`
	// PullRequest asks for the pinned pull request's own changes.
	PullRequest bool     `json:"pull_request"`
	Paths       []string `json:"paths"`
	// Patch, if set, receives the whole patch as git prints it.
	Patch io.Writer `json:"-"`
}

// GetChanges returns what differs from the pin, with the patches of as many files as fit.
func (s *Service) GetChanges(ctx context.Context, request ChangesRequest) (work.Changes, error) {
	sandbox, err := s.sandboxes.Ready(request.Name)
	if err != nil {
		return work.Changes{}, err
	}
	return s.desk.Diff(ctx, sandbox, work.DiffQuery{PullRequest: request.PullRequest, Paths: request.Paths, Patch: request.Patch})
}

// PushTarget names a sandbox and, unless Pinbox is to choose one, a branch.
type PushTarget struct {
	Name   string `json:"name"`
	Branch string `json:"branch"`
}

// PlanPush returns what a push would send, and where. It changes nothing.
func (s *Service) PlanPush(ctx context.Context, target PushTarget) (work.PushPlan, error) {
	sandbox, err := s.sandboxes.Ready(target.Name)
	if err != nil {
		return work.PushPlan{}, err
	}
	return s.desk.PlanPush(ctx, sandbox, target.Branch)
}

// PushRequest is a push as it was previewed.
type PushRequest struct {
	PushTarget
	// Head and RemoteHead are those of the plan that the user saw.
	Head       string           `json:"head"`
	RemoteHead string           `json:"remote_head"`
	Options    work.PushOptions `json:"options"`
}

// Push pushes what was previewed, and refuses if either end has moved since.
func (s *Service) Push(ctx context.Context, request PushRequest) (work.Pushed, error) {
	return s.PlanAndPush(ctx, request.PushTarget, func(plan work.PushPlan) (work.PushOptions, error) {
		if plan.Head != request.Head || plan.RemoteHead != request.RemoteHead {
			return work.PushOptions{}, work.ErrStalePlan
		}
		return request.Options, nil
	})
}

// PlanAndPush pushes with the options that decide returns for the plan. The sandbox is locked
// meanwhile, so decide must not wait for the user.
func (s *Service) PlanAndPush(ctx context.Context, target PushTarget, decide func(work.PushPlan) (work.PushOptions, error)) (work.Pushed, error) {
	sandbox, release, err := s.sandboxes.LockReady(ctx, target.Name)
	if err != nil {
		return work.Pushed{}, err
	}
	defer release()
	return s.desk.Push(ctx, sandbox, target.Branch, decide)
}

// PullRequest says what to bring into a sandbox.
type PullRequest struct {
	Name string `json:"name"`
	work.PullOptions
}

// Pull brings commits into a sandbox's origin/* without touching its files.
func (s *Service) Pull(ctx context.Context, request PullRequest) (work.Pulled, error) {
	sandbox, release, err := s.sandboxes.LockReady(ctx, request.Name)
	if err != nil {
		return work.Pulled{}, err
	}
	defer release()
	return s.desk.Pull(ctx, sandbox, request.PullOptions)
}

// GetDrift says whether a sandbox's ref has moved past its pin.
func (s *Service) GetDrift(ctx context.Context, request SandboxName) (work.Drift, error) {
	sandbox, err := s.sandboxes.Ready(request.Name)
	if err != nil {
		return work.Drift{}, err
	}
	return s.desk.Drift(ctx, sandbox)
}

// ExportRequest says what to export and where.
type ExportRequest struct {
	Name   string      `json:"name"`
	Format work.Format `json:"format"`
	// Path defaults to a new file among the user's downloads.
	Path      string `json:"path"`
	Overwrite bool   `json:"overwrite"`
	// Stream, if set, takes the place of a file.
	Stream io.Writer `json:"-"`
}

// ExportWork writes a sandbox's work to a bundle or a patch.
func (s *Service) ExportWork(ctx context.Context, request ExportRequest) (work.Export, error) {
	sandbox, err := s.sandboxes.Ready(request.Name)
	if err != nil {
		return work.Export{}, err
	}
	format := cmp.Or(request.Format, work.Bundle)
	if request.Path == "" && request.Stream == nil {
		folder, err := downloads()
		if err != nil {
			return work.Export{}, err
		}
		request.Path = filepath.Join(folder, sandbox.Name+time.Now().Format("-20060102-150405.")+string(format))
	}
	return s.desk.Export(ctx, sandbox, work.ExportRequest{Format: format, Path: request.Path, Stream: request.Stream, Overwrite: request.Overwrite})
}

// downloads is the user's Downloads folder, or their home where there is none.
func downloads() (string, error) {
	home, err := os.UserHomeDir()
	if _, missing := os.Stat(filepath.Join(home, "Downloads")); missing != nil {
		return home, err
	}
	return filepath.Join(home, "Downloads"), err
}
