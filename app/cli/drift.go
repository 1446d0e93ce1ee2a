package cli

import (
	"context"

	"github.com/spf13/cobra"

	"pinbox/app/api"
	"pinbox/backend/work"
)

func newDrift(a *app) *cobra.Command {
	return a.withJSON(&cobra.Command{
		Use:               "drift NAME",
		Short:             "Show whether a sandbox's ref has moved past its pin",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: a.completeSandbox,
		RunE: a.run(func(ctx context.Context, s *api.Service, args []string) error {
			drift, err := s.GetDrift(ctx, api.SandboxName{Name: args[0]})
			switch {
			case err != nil:
				return err
			case a.json:
				return printJSON(drift)
			case drift.Standing == work.Current:
				say("The ref is still at the pin, %.7s.", drift.Commit)
			case drift.Standing == work.Gone:
				say("The ref no longer exists.")
			case drift.Standing == work.Moved:
				say("The ref has moved past the pin, to %.7s. To fetch it:\n  $ pinbox pull %s", drift.Commit, args[0])
			default:
				say("The ref has moved past the pin, to %.7s, which the sandbox has as %s.", drift.Commit, drift.Ref)
				sayUnmerged(drift.Unmerged, drift.Merge)
			}
			return nil
		}),
	})
}
