package cli

import (
	"context"

	"github.com/spf13/cobra"

	"pinbox/app/api"
)

func newRepoWorkflows(a *app) *cobra.Command {
	return a.withJSON(&cobra.Command{
		Use:               "workflows [ID]",
		Short:             "List the workflows, and whether a repository offers each",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: a.completeProfile,
		RunE: a.run(func(ctx context.Context, s *api.Service, args []string) error {
			var request api.WorkflowsRequest
			if len(args) > 0 {
				request.Profile = args[0]
			}
			list, err := s.ListWorkflows(ctx, request)
			if err != nil {
				return err
			}
			if a.json {
				return printJSON(list)
			}
			var rows [][]string
			for _, choice := range list.Workflows {
				state, description := "off", choice.Description
				switch {
				case choice.Problem != nil:
					state, description = "broken", choice.Problem.Message
				case choice.Name == list.Default:
					state = "default"
				case choice.Offered:
					state = "on"
				}
				rows = append(rows, []string{choice.Name, state, description})
			}
			return printTable([]string{"WORKFLOW", "STATE", "DESCRIPTION"}, rows)
		}),
	})
}
