package cli

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"pinbox/app/api"
	"pinbox/backend/box"
)

func newFetchMissing(a *app) *cobra.Command {
	return a.withJSON(&cobra.Command{
		Use:   "fetch-missing NAME",
		Short: "Fetch the submodules and LFS files that a sandbox lacks",
		Long: "Fetch the submodules and LFS files that a sandbox lacks, with the repository's credentials as they are now.\n" +
			"Your work in the sandbox stays as it is. The exit code is 1 if something is still missing.",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: a.completeSandbox,
		RunE: a.run(func(ctx context.Context, s *api.Service, args []string) error {
			sandbox, err := s.FetchMissing(ctx, api.SandboxName{Name: args[0]})
			if err == nil && a.json {
				err = printJSON(sandbox)
			}
			if err != nil {
				return err
			}
			if missing := slices.DeleteFunc(sandbox.Warnings, func(w box.Warning) bool { return !w.IsMissing() }); len(missing) > 0 {
				printWarnings(missing)
				return exitError(1)
			}
			say("%s has all its submodules and LFS files.", sandbox.Name)
			return nil
		}),
	})
}
