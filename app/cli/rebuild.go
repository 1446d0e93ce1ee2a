package cli

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"pinbox/app/api"
	"pinbox/backend/fault"
)

func newRebuild(a *app) *cobra.Command {
	var yes bool
	command := a.jobCommand("rebuild NAME", "Apply a changed profile or image, keeping /workspace and the home folder",
		func(ctx context.Context, s *api.Service, name api.SandboxName, _ io.Writer) (*api.Job, error) {
			preview, err := s.PreviewRebuild(ctx, name)
			if err != nil {
				return nil, err
			}
			if len(preview.Dropped) == 0 {
				say("Rebuilding ends running processes. No file outside /workspace and the home folder was changed, so none is dropped.")
				return s.BeginRebuild(ctx, name)
			}
			printProblem("note", "Rebuilding ends running processes, and drops these changes outside /workspace and the home folder:", preview.Dropped, "", "")
			if !yes && interactive() && !confirm(ctx, "Rebuild?") {
				return nil, fault.ErrCancelled
			}
			return s.BeginRebuild(ctx, name)
		})
	command.Flags().BoolVarP(&yes, "yes", "y", false, "do not ask")
	return command
}
