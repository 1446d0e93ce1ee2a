package cli

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"pinbox/app/api"
)

func newRestore(a *app) *cobra.Command {
	var newName string
	command := a.jobCommand("restore NAME", "Bring back a sandbox that was deleted with unsaved work",
		func(ctx context.Context, s *api.Service, name api.SandboxName, log io.Writer) (*api.Job, error) {
			return s.BeginRestore(ctx, api.RestoreRequest{Name: name.Name, NewName: newName}, log)
		})
	command.ValidArgsFunction = a.completeDeleted
	command.Flags().StringVar(&newName, "name", "", "another name, if its own is taken")
	return command
}
