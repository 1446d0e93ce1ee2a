package cli

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"pinbox/app/api"
)

func newFork(a *app) *cobra.Command {
	var newName string
	command := a.jobCommand("fork NAME", "Make an independent copy of a sandbox, with its uncommitted work and dependencies",
		func(ctx context.Context, s *api.Service, name api.SandboxName, _ io.Writer) (*api.Job, error) {
			return s.BeginFork(ctx, api.ForkRequest{Name: name.Name, NewName: newName})
		})
	command.Flags().StringVar(&newName, "name", "", "the copy's name (default: NAME-fork)")
	return command
}
