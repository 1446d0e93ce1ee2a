package cli

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"pinbox/app/api"
)

func newRetry(a *app) *cobra.Command {
	return a.jobCommand("retry NAME", "Finish a failed or interrupted creation, at its recorded commit", func(ctx context.Context, s *api.Service, name api.SandboxName, _ io.Writer) (*api.Job, error) {
		return s.BeginRetry(ctx, name)
	})
}
