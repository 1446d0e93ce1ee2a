package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"pinbox/app/api"
	"pinbox/backend/fault"
	"pinbox/backend/work"
)

func newExport(a *app) *cobra.Command {
	var request api.ExportRequest
	var format string
	command := &cobra.Command{
		Use:               "export NAME",
		Short:             "Write a sandbox's work to a git bundle or a patch, uncommitted work included",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: a.completeSandbox,
		RunE: a.run(func(ctx context.Context, s *api.Service, args []string) error {
			request.Name, request.Format = args[0], cmp.Or(work.Format(format), work.Bundle)
			if format == "" && slices.Contains([]string{".patch", ".diff"}, filepath.Ext(request.Path)) {
				request.Format = work.Patch
			}
			if request.Path == "-" {
				if isTerminal(os.Stdout) || a.json {
					return fault.New(fault.Invalid, "export_stdout", "An export goes to standard output only in a pipe, and without --json.", "Name a file.")
				}
				request.Stream = os.Stdout
			}
			request.Path = cmp.Or(request.Path, filepath.Base(args[0])+"."+string(request.Format))
			export, err := s.ExportWork(ctx, request)
			if err != nil {
				return err
			}
			if a.json {
				return printJSON(export)
			}
			sayList("Not in the "+string(export.Format)+":", export.LeftOut)
			if request.Stream == nil {
				fmt.Println(export.Path)
				sayList("To use it, run in a clone that has the pinned commit:", export.Apply)
			}
			return nil
		}),
	}
	command.Flags().StringVarP(&request.Path, "output", "o", "", "the `file` to write, or - (default: NAME.bundle or NAME.patch)")
	command.Flags().StringVar(&format, "format", "", "bundle or patch (default: by the file's name, or bundle)")
	command.Flags().BoolVar(&request.Overwrite, "force", false, "replace the file if it exists")
	return a.withJSON(command)
}
