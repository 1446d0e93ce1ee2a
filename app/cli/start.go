package cli

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"pinbox/app/api"
)

func newStart(a *app) *cobra.Command {
	command := a.jobCommand("start NAME...", "Start stopped sandboxes", func(ctx context.Context, s *api.Service, name api.SandboxName, log io.Writer) (*api.Job, error) {
		return s.BeginStart(ctx, name, log)
	})
	startOne := command.RunE
	command.Args, command.ValidArgsFunction = cobra.MinimumNArgs(1), a.completeSandboxes
	command.RunE = func(command *cobra.Command, names []string) error {
		return forEach(names, func(name string) error { return startOne(command, []string{name}) })
	}
	return command
}
