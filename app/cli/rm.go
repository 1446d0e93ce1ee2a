package cli

import (
	"context"

	"github.com/spf13/cobra"

	"pinbox/app/api"
	"pinbox/backend/fault"
	"pinbox/backend/sandbox"
)

func newRemove(a *app) *cobra.Command {
	var force bool
	command := &cobra.Command{
		Use:               "rm NAME...",
		Aliases:           []string{"delete"},
		Short:             "Delete sandboxes, refusing those with unsaved work",
		Args:              cobra.MinimumNArgs(1),
		ValidArgsFunction: a.completeSandboxes,
		RunE: a.run(func(ctx context.Context, s *api.Service, names []string) error {
			return forEach(names, func(name string) error { return removeSandbox(ctx, s, name, force) })
		}),
	}
	command.Flags().BoolVarP(&force, "force", "f", false, "delete unsaved work too; it can be restored for 7 days")
	return command
}

func removeSandbox(ctx context.Context, s *api.Service, name string, force bool) error {
	deletion, err := s.DeleteSandbox(ctx, api.DeleteRequest{Name: name, Force: force})
	if refusal := fault.From(err); fault.Code(err) == sandbox.CodeUnsaved && interactive() {
		printProblem("warning", refusal.Message, refusal.Details, "", "")
		if !confirm(ctx, "Delete it anyway? It can be restored for 7 days.") {
			return fault.ErrCancelled
		}
		deletion, err = s.DeleteSandbox(ctx, api.DeleteRequest{Name: name, Force: true})
		deletion.Unsaved = nil
	}
	switch {
	case err != nil:
		return err
	case deletion.KeepUntil.IsZero():
		say("Deleted %s.", deletion.Name)
	default:
		printProblem("Deleted "+deletion.Name, "its unsaved work is kept for 7 days, until "+deletion.KeepUntil.Local().Format("2 January 15:04")+".",
			deletion.Unsaved, "", "pinbox restore "+deletion.Name)
	}
	return nil
}
