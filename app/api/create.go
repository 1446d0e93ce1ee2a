package api

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"pinbox/backend/box"
	"pinbox/backend/fault"
	"pinbox/backend/sandbox"
	"pinbox/backend/shortlist"
	"pinbox/backend/source"
)

func createOperations() []Operation {
	return []Operation{
		call("createSandbox", (*Service).CreateSandbox),
		call("retrySandbox", (*Service).RetrySandbox),
		call("cancelSandbox", (*Service).CancelSandbox),
		call("answerQuestion", (*Service).AnswerQuestion),
		call("forkSandbox", (*Service).ForkSandbox),
		call("previewRebuild", (*Service).PreviewRebuild),
		call("rebuildSandbox", (*Service).RebuildSandbox),
		call("runSetup", (*Service).RunSetup),
	}
}

// CreateRequest asks for a sandbox.
type CreateRequest struct {
	// Source and Ref are as in ResolveRequest. They are not used when there is a Pin.
	Source string `json:"source,omitempty"`
	Ref    string `json:"ref,omitempty"`
	// Pin is a commit that the user was shown, and is created even if its ref has moved since.
	Pin     *source.Pin `json:"pin,omitempty"`
	Name    string      `json:"name,omitempty"`
	Options box.Options `json:"options,omitzero"`
	// RequestID makes a repeated request return the first one's sandbox.
	RequestID string `json:"request_id,omitempty"`
	// Unattended says that nobody will answer a question, so what needs approval is refused.
	Unattended bool `json:"unattended,omitempty"`
}

// CreateSandbox records a sandbox and returns it. It is built in the background.
func (s *Service) CreateSandbox(ctx context.Context, request CreateRequest) (Sandbox, error) {
	job, err := s.BeginCreate(ctx, request)
	if err != nil {
		return Sandbox{}, err
	}
	return job.detach(request.Unattended), nil
}

// BeginCreate resolves the source and records a sandbox.
func (s *Service) BeginCreate(ctx context.Context, request CreateRequest) (*Job, error) {
	if err := sandbox.CheckName(request.Name); err != nil {
		return nil, err
	}
	// Recovery comes first, so that the name of a sandbox that the database has lost is seen as taken.
	// It only reads, as a rule, and takes less time than resolving.
	recovered := make(chan struct{})
	go func() {
		defer close(recovered)
		_ = s.sandboxes.Recover(ctx)
		s.driver.Images.ReadInputs()
	}()
	started := time.Now()
	resolved, err := s.resolveRequest(ctx, request)
	step := sandbox.ResolveStep(started)
	<-recovered
	if err != nil {
		return nil, err
	}
	request.Options.Profile = cmp.Or(request.Options.Profile, resolved.Profile)
	job, err := s.newJob(s.sandboxes.Create(ctx, sandbox.Request{
		Pin: resolved.Pin, Name: request.Name, Options: request.Options, RequestID: request.RequestID, Resolved: step,
	}))
	if err == nil {
		job.Warnings = resolved.Warnings
		_ = shortlist.Use(s.store, resolved.Pin.Repo)
	}
	return job, err
}

func (s *Service) resolveRequest(ctx context.Context, request CreateRequest) (Resolved, error) {
	if request.Pin == nil {
		return s.ResolveSource(ctx, ResolveRequest{Source: request.Source, Ref: request.Ref})
	}
	return Resolved{Pin: *request.Pin}, s.checkPin(ctx, *request.Pin)
}

// checkPin resolves a pin that this process did not make. Taken on trust, it could pass a stranger's
// commit off as a branch, or take a cached checkout with no access to its repository.
func (s *Service) checkPin(ctx context.Context, pin source.Pin) error {
	if _, known := s.resolved.Load(pin); known {
		return nil
	}
	now, err := s.ResolveSource(ctx, ResolveRequest{Source: pin.Repo.URL(), Ref: cmp.Or(pin.Ref, pin.Commit)})
	if err == nil && now.Pin != pin {
		err = fault.New(fault.Conflict, "pin_moved", fmt.Sprintf("%s is at %s now, not at %s.", now.Pin.ShortRef(), now.Pin.ShortCommit(), pin.ShortCommit()),
			"Resolve it again, or give the commit as the ref.")
	}
	return err
}

// RetrySandbox finishes a failed or interrupted creation in the background, at the recorded commit.
func (s *Service) RetrySandbox(ctx context.Context, request SandboxName) (Sandbox, error) {
	return detached(s.BeginRetry(ctx, request))
}

// BeginRetry readies a failed or interrupted creation for another attempt.
func (s *Service) BeginRetry(ctx context.Context, request SandboxName) (*Job, error) {
	_ = s.sandboxes.Recover(ctx)
	return s.newJob(s.sandboxes.Retry(ctx, request.Name))
}

// CancelSandbox stops a creation or a rebuild, in whichever process it runs.
func (s *Service) CancelSandbox(_ context.Context, request SandboxName) (Empty, error) {
	return Empty{}, s.sandboxes.Cancel(request.Name)
}

// ForkRequest asks for a copy of the sandbox Name.
type ForkRequest struct {
	Name      string `json:"name"`
	NewName   string `json:"new_name,omitempty"`
	RequestID string `json:"request_id,omitempty"`
}

// ForkSandbox records a copy of a sandbox and returns it. It is built in the background.
func (s *Service) ForkSandbox(ctx context.Context, request ForkRequest) (Sandbox, error) {
	return detached(s.BeginFork(ctx, request))
}

// BeginFork records a copy of a sandbox.
func (s *Service) BeginFork(ctx context.Context, request ForkRequest) (*Job, error) {
	return s.newJob(s.sandboxes.Fork(ctx, request.Name, request.NewName, request.RequestID))
}

// RebuildPreview says what a rebuild drops, besides running processes.
type RebuildPreview struct {
	// Dropped has a line for each place outside the workspace and the home folder that was changed.
	Dropped []string `json:"dropped"`
}

// PreviewRebuild says what a rebuild would drop.
func (s *Service) PreviewRebuild(ctx context.Context, request SandboxName) (RebuildPreview, error) {
	dropped, err := s.sandboxes.Dropped(ctx, request.Name)
	return RebuildPreview{Dropped: dropped}, err
}

// RebuildSandbox applies a changed profile or image in the background.
func (s *Service) RebuildSandbox(ctx context.Context, request SandboxName) (Sandbox, error) {
	return detached(s.BeginRebuild(ctx, request))
}

// BeginRebuild readies a sandbox for a rebuild.
func (s *Service) BeginRebuild(ctx context.Context, request SandboxName) (*Job, error) {
	return s.newJob(s.sandboxes.Rebuild(ctx, request.Name))
}

// RunSetup runs a sandbox's set-up commands again in the background.
func (s *Service) RunSetup(ctx context.Context, request SandboxName) (Sandbox, error) {
	return detached(s.BeginSetup(ctx, request))
}

// BeginSetup readies a sandbox for running its set-up commands again.
func (s *Service) BeginSetup(ctx context.Context, request SandboxName) (*Job, error) {
	return s.newJob(s.sandboxes.RunSetup(ctx, request.Name))
}
