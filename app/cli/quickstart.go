package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"pinbox/app/api"
)

func newQuickstart(a *app) *cobra.Command {
	var id string
	command := a.withJSON(&cobra.Command{
		Use:   "quickstart",
		Short: "Add a profile for the clone that you are in",
		Args:  cobra.NoArgs,
		RunE: a.run(func(ctx context.Context, s *api.Service, _ []string) error {
			p, added, err := s.Quickstart(ctx, ".", id)
			if err != nil {
				return err
			}
			outcome := p.Repo.String() + " already has the profile " + p.ID
			if added {
				outcome = "Added " + p.ID + " for " + p.Repo.String()
			}
			if len(p.EnabledWorkflows) > 0 {
				outcome += ", with " + strings.Join(p.EnabledWorkflows, ", ") + " enabled"
			}
			return a.tell(p, "%s.\n  Create a sandbox:            pinbox create %s\n  Give a coding agent a token: pinbox repo setup %[2]s", outcome, p.ID)
		}),
	})
	command.Flags().StringVar(&id, "id", "", "what commands call the repository (default: its name)")
	return command
}
