package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"pinbox/app/api"
)

func newLogs(a *app) *cobra.Command {
	var follow bool
	command := &cobra.Command{
		Use:               "logs NAME",
		Short:             "Show the output of a sandbox's builds, hook and set-up commands",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: a.completeSandbox,
		RunE: a.run(func(ctx context.Context, s *api.Service, args []string) error {
			err := s.SandboxLog(ctx, api.LogRequest{Name: args[0], Follow: follow}, func(text string) { fmt.Print(text) })
			if ctx.Err() != nil {
				return nil // Ctrl+C is how following ends.
			}
			return err
		}),
	}
	command.Flags().BoolVarP(&follow, "follow", "f", false, "keep printing new output")
	return command
}
