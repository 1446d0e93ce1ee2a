package cli

import (
	"context"

	"github.com/spf13/cobra"

	"pinbox/app/api"
)

func newStop(a *app) *cobra.Command {
	return &cobra.Command{
		Use:               "stop NAME...",
		Short:             "Stop sandboxes, keeping their files",
		Args:              cobra.MinimumNArgs(1),
		ValidArgsFunction: a.completeSandboxes,
		RunE: a.run(func(ctx context.Context, s *api.Service, names []string) error {
			return forEach(names, func(name string) error {
				_, err := s.StopSandbox(ctx, api.SandboxName{Name: name})
				if err == nil {
					say("Stopped %s.", name)
				}
				return err
			})
		}),
	}
}
