package cli

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"pinbox/app/api"
)

func newStart(a *app) *cobra.Command {
	return a.jobCommand("start NAME", "Start a stopped sandbox", func(ctx context.Context, s *api.Service, name api.SandboxName, log io.Writer) (*api.Job, error) {
		return s.BeginStart(ctx, name, log)
	})
}
