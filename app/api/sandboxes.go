package api

import (
	"context"
	"io"

	"pinbox/backend/fault"
	"pinbox/backend/plain"
	"pinbox/backend/sandbox"
)

func sandboxOperations() []Operation {
	return []Operation{
		call("listSandboxes", (*Service).ListSandboxes),
		stream("watchSandboxes", (*Service).WatchSandboxes),
		call("getSandbox", (*Service).GetSandbox),
		stream("sandboxLog", (*Service).SandboxLog),
		call("startSandbox", (*Service).StartSandbox),
		call("stopSandbox", (*Service).StopSandbox),
		call("previewDelete", (*Service).PreviewDelete),
		call("deleteSandbox", (*Service).DeleteSandbox),
		call("restoreSandbox", (*Service).RestoreSandbox),
	}
}

// SandboxName names a sandbox by its name or its id.
type SandboxName struct {
	Name string `json:"name"`
}

// SandboxList is all sandboxes, newest first, with the deleted ones that can be restored.
type SandboxList struct {
	Sandboxes []Sandbox `json:"sandboxes"`
	// EngineProblem says why Docker could not be asked.
	EngineProblem *fault.Error `json:"engine_problem,omitempty"`
}

// ListSandboxes lists the sandboxes, after mending what a crash has left.
func (s *Service) ListSandboxes(ctx context.Context, _ Empty) (SandboxList, error) {
	_ = s.sandboxes.Recover(ctx)
	listing, err := s.sandboxes.List(ctx)
	return s.viewAll(listing), err
}

// WatchSandboxes sends the list at once and after every change, in any process.
func (s *Service) WatchSandboxes(ctx context.Context, _ Empty, send func(SandboxList)) error {
	return s.sandboxes.Watch(ctx, func(listing sandbox.Listing) { send(s.viewAll(listing)) })
}

func (s *Service) viewAll(listing sandbox.Listing) SandboxList {
	list := SandboxList{Sandboxes: make([]Sandbox, len(listing.Sandboxes)), EngineProblem: listing.EngineProblem}
	for i, listed := range listing.Sandboxes {
		list.Sandboxes[i] = s.view(listed)
	}
	return list
}

// SandboxNames lists the names of the live or else the deleted sandboxes, without asking Docker.
func (s *Service) SandboxNames(deleted bool) []string {
	records, _ := s.store.Sandboxes()
	var names []string
	for _, record := range records {
		if (s.sandboxes.Describe(record).Status == sandbox.Deleted) == deleted {
			names = append(names, record.Name)
		}
	}
	return names
}

// GetSandbox returns one sandbox.
func (s *Service) GetSandbox(ctx context.Context, request SandboxName) (Sandbox, error) {
	listed, err := s.sandboxes.Inspect(ctx, request.Name)
	if err != nil {
		return Sandbox{}, err
	}
	return s.view(listed), nil
}

// LogRequest asks for a sandbox's log of builds, hooks and set-up commands.
type LogRequest struct {
	Name string `json:"name"`
	// Follow keeps the stream open for what is written later.
	Follow bool `json:"follow,omitempty"`
}

// SandboxLog sends a sandbox's log in pieces, as plain text.
func (s *Service) SandboxLog(ctx context.Context, request LogRequest, send func(string)) error {
	return s.sandboxes.Log(ctx, request.Name, request.Follow, plain.Log(textSender(send)))
}

type textSender func(string)

func (send textSender) Write(p []byte) (int, error) {
	send(string(p))
	return len(p), nil
}

// StartSandbox starts a sandbox. Its start commands run in the background.
func (s *Service) StartSandbox(ctx context.Context, request SandboxName) (Sandbox, error) {
	return detached(s.BeginStart(ctx, request, nil))
}

// BeginStart starts a sandbox and returns the job that runs its start commands. log gets the output
// of a build, if the image was pruned.
func (s *Service) BeginStart(ctx context.Context, request SandboxName, log io.Writer) (*Job, error) {
	return s.newJob(s.sandboxes.Start(ctx, request.Name, sandbox.Observer{Log: log}))
}

// StopSandbox stops a sandbox. Its files stay.
func (s *Service) StopSandbox(ctx context.Context, request SandboxName) (Empty, error) {
	return Empty{}, s.sandboxes.Stop(ctx, request.Name)
}

// DeletePreview says what a delete would lose.
type DeletePreview struct {
	Unsaved []string `json:"unsaved"`
}

// PreviewDelete lists a sandbox's unsaved work, so that it can be shown before the question is asked.
func (s *Service) PreviewDelete(ctx context.Context, request SandboxName) (DeletePreview, error) {
	unsaved, err := s.sandboxes.Unsaved(ctx, request.Name)
	return DeletePreview{Unsaved: append([]string{}, unsaved...)}, err
}

// DeleteRequest asks to delete a sandbox.
type DeleteRequest struct {
	Name string `json:"name"`
	// Force deletes a sandbox with unsaved work, which is then kept for seven days.
	Force bool `json:"force,omitempty"`
}

// DeleteSandbox deletes a sandbox. Unless forced, it refuses one with unsaved work with the fault
// unsaved_work, whose details list that work.
func (s *Service) DeleteSandbox(ctx context.Context, request DeleteRequest) (sandbox.Deletion, error) {
	return s.sandboxes.Delete(ctx, request.Name, request.Force)
}

// RestoreRequest asks for a deleted sandbox back.
type RestoreRequest struct {
	Name    string `json:"name"`
	NewName string `json:"new_name,omitempty"`
}

// RestoreSandbox brings back a deleted sandbox and starts it.
func (s *Service) RestoreSandbox(ctx context.Context, request RestoreRequest) (Sandbox, error) {
	return detached(s.BeginRestore(ctx, request, nil))
}

// BeginRestore brings back a deleted sandbox and starts it, as BeginStart does.
func (s *Service) BeginRestore(ctx context.Context, request RestoreRequest, log io.Writer) (*Job, error) {
	restored, err := s.sandboxes.Restore(ctx, request.Name, request.NewName)
	if err != nil {
		return nil, err
	}
	return s.BeginStart(ctx, SandboxName{Name: restored.ID}, log)
}
