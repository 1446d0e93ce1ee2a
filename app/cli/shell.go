package cli

import (
	"context"

	"github.com/spf13/cobra"

	"pinbox/app/api"
)

func newShell(a *app) *cobra.Command {
	return withHome(&cobra.Command{
		Use:               "shell NAME",
		Short:             "Open a shell in a sandbox's /workspace",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: a.completeSandbox,
		RunE: a.run(func(ctx context.Context, s *api.Service, args []string) error {
			return a.attach(ctx, s, args[0], nil, onTerminal())
		}),
	})
}
