package cli

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"pinbox/app/api"
	"pinbox/backend/github"
)

func newBranches(a *app) *cobra.Command {
	return a.withJSON(&cobra.Command{
		Use:   "branches REPO [QUERY]",
		Short: "List a repository's branches, the default first",
		Args:  cobra.RangeArgs(1, 2),
		RunE: a.run(func(ctx context.Context, s *api.Service, args []string) error {
			request := api.BranchesRequest{Source: args[0]}
			if len(args) > 1 {
				request.Query = args[1]
			}
			var list pagedList[github.Branch]
			if err := s.ListBranches(ctx, request, func(p api.BranchPage) { list.add(p.Page, p.Items) }); err != nil {
				return err
			}
			branches := list.items(func(b github.Branch) string { return b.Name })
			if i := slices.IndexFunc(branches, func(b github.Branch) bool { return b.Default }); i >= 0 {
				branches = slices.Concat(branches[i:i+1], branches[:i], branches[i+1:])
			}
			return list.print(a, branches, "No branch found.", []string{"BRANCH", "COMMIT", ""}, func(b github.Branch) []string {
				if b.Default {
					return []string{b.Name, b.Commit, "default"}
				}
				return []string{b.Name, b.Commit}
			})
		}),
	})
}
