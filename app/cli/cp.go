package cli

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"pinbox/app/api"
	"pinbox/backend/fault"
	"pinbox/backend/plain"
)

var errCopySides = fault.New(fault.Invalid, "usage", "One of the two paths must be in a sandbox, as NAME:PATH, and one on this computer.",
	"Start a path on this computer with ./ if it has a colon.").WithCommand("pinbox cp --help")

func newCp(a *app) *cobra.Command {
	var withGit bool
	command := &cobra.Command{
		Use:   "cp SOURCE DESTINATION",
		Short: "Copy a file or folder into or out of a sandbox",
		Long: `Copy a file or folder into or out of a sandbox, as cp -R does. A sandbox's path is NAME:PATH,
and starts at /workspace. A copy out leaves behind .git, and links that lead out of the copy.`,
		Example: `  pinbox cp notes.txt app:
  pinbox cp app:dist .
  pinbox cp app:dist/. site`,
		Args: cobra.ExactArgs(2),
		RunE: a.run(func(ctx context.Context, s *api.Service, args []string) error {
			source, from := splitSandboxPath(args[0])
			destination, to := splitSandboxPath(args[1])
			if (source == "") == (destination == "") {
				return errCopySides
			}
			run := s.CopyIn
			if source != "" {
				run = s.CopyOut
			}
			report, err := run(ctx, api.CopyRequest{Name: source + destination, From: from, To: to, WithGit: withGit})
			if err != nil {
				return err
			}
			for _, skipped := range report.Skipped {
				say("left out %s", plain.Line(skipped))
			}
			if a.json {
				return printJSON(report)
			}
			return nil
		}),
	}
	command.Flags().BoolVar(&withGit, "with-git", false, "copy .git out too, whose hooks git on this computer will run")
	return a.withJSON(command)
}

// splitSandboxPath returns no sandbox for a path on the host.
func splitSandboxPath(text string) (sandbox, path string) {
	sandbox, path, found := strings.Cut(text, ":")
	if !found || sandbox == "" || strings.ContainsAny(sandbox, `/\`) || filepath.VolumeName(text) != "" {
		return "", text
	}
	return sandbox, path
}
