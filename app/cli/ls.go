package cli

import (
	"context"
	"os"
	"slices"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"pinbox/app/api"
)

func newList(a *app) *cobra.Command {
	var all bool
	command := &cobra.Command{
		Use:     "ls",
		Aliases: []string{"list"},
		Short:   "List sandboxes",
		Args:    cobra.NoArgs,
		RunE: a.run(func(ctx context.Context, s *api.Service, _ []string) error {
			list, err := s.ListSandboxes(ctx, api.Empty{})
			if err != nil {
				return err
			}
			if problem := list.EngineProblem; problem != nil {
				printProblem("warning", problem.Message, nil, problem.Remedy, problem.Command)
			}
			sandboxes := slices.DeleteFunc(list.Sandboxes, func(sandbox api.Sandbox) bool { return !all && !sandbox.KeepUntil.IsZero() })
			if a.json {
				return printJSON(sandboxes)
			}
			terminal := isTerminal(os.Stdout)
			if len(sandboxes) == 0 && terminal {
				say("No sandboxes yet.\n  $ pinbox create OWNER/NAME")
			}
			rows := make([][]string, len(sandboxes))
			for i, sandbox := range sandboxes {
				rows[i] = listRow(sandbox, terminal)
			}
			return printTable([]string{"NAME", "STATUS", "REPOSITORY", "REF", "COMMIT", "CREATED"}, rows)
		}),
	}
	command.Flags().BoolVarP(&all, "all", "a", false, "also list deleted sandboxes that can be restored")
	return a.withJSON(command)
}

func listRow(sandbox api.Sandbox, forPeople bool) []string {
	commit, created := sandbox.Commit, sandbox.Created.UTC().Format(time.RFC3339)
	if forPeople {
		commit, created = sandbox.Pin().ShortCommit(), humanize.Time(sandbox.Created)
	}
	return []string{sandbox.Name, string(sandbox.Status), sandbox.Repository, sandbox.ShortRef, commit, created}
}
