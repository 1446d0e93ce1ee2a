package cli

import (
	"context"

	"github.com/spf13/cobra"

	"pinbox/app/api"
)

func newApprovals(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "approvals",
		Short: "List or revoke what dev containers may have from this machine",
		Args:  cobra.NoArgs,
		RunE: a.run(func(ctx context.Context, s *api.Service, _ []string) error {
			list, err := s.ListApprovals(ctx, api.Empty{})
			if err != nil {
				return err
			}
			if a.json {
				return printJSON(list)
			}
			if len(list) == 0 {
				say("No dev container has been granted anything.")
				return nil
			}
			var rows [][]string
			for _, approvals := range list {
				for _, request := range approvals.Requests {
					rows = append(rows, []string{approvals.Repository, request})
				}
			}
			return printTable([]string{"REPOSITORY", "APPROVED"}, rows)
		}),
	}
	command.AddCommand(&cobra.Command{
		Use:   "revoke REPO",
		Short: "Forget a repository's approvals, so that its next sandbox asks again",
		Args:  cobra.ExactArgs(1),
		RunE: a.run(func(ctx context.Context, s *api.Service, args []string) error {
			_, err := s.RevokeApprovals(ctx, api.RevokeRequest{Source: args[0]})
			if err == nil {
				say("Revoked. Sandboxes that exist keep what they were granted.")
			}
			return err
		}),
	})
	return a.withJSON(command)
}
