package cli

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"pinbox/app/api"
)

func newSetup(a *app) *cobra.Command {
	return a.jobCommand("setup NAME", "Run a sandbox's set-up commands again", func(ctx context.Context, s *api.Service, name api.SandboxName, _ io.Writer) (*api.Job, error) {
		return s.BeginSetup(ctx, name)
	})
}
