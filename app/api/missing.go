package api

import (
	"context"

	"pinbox/backend/box"
	"pinbox/backend/driver"
)

// FetchMissing fetches the submodules and LFS files that a sandbox lacks, with the repository's
// credentials as they are now. What is still missing is in the reply's warnings.
func (s *Service) FetchMissing(ctx context.Context, request SandboxName) (Sandbox, error) {
	record, release, err := s.sandboxes.LockReady(ctx, request.Name)
	if err != nil {
		return Sandbox{}, err
	}
	defer release()
	if len(record.Workspace.Contents.Missing) == 0 {
		return s.describe(record), nil
	}
	helper, err := s.driver.Helper(ctx, record, false)
	if err != nil {
		return Sandbox{}, err
	}
	contents, err := s.cache.FetchMissing(ctx, driver.Want(record), record.Workspace.Contents, helper)
	if err != nil {
		return Sandbox{}, err
	}
	if record, err = s.store.UpdateSandbox(record.ID, func(r *box.Sandbox) { r.Workspace.Contents = contents }); err != nil {
		return Sandbox{}, err
	}
	return s.GetSandbox(ctx, SandboxName{Name: record.ID})
}

// missingWarnings says what a sandbox lacks, with the command that fetches it.
func missingWarnings(record box.Sandbox) (warnings []box.Warning) {
	for _, warning := range record.Workspace.Contents.Missing {
		if warning.Code != box.SubmoduleRefused {
			warning.Command = "pinbox fetch-missing " + record.Name
		}
		warnings = append(warnings, warning)
	}
	return warnings
}
