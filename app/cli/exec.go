package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"pinbox/app/api"
)

func newExec(a *app) *cobra.Command {
	var noTTY bool
	command := &cobra.Command{
		Use:   "exec [--no-tty] NAME -- COMMAND...",
		Short: "Run a command in a sandbox's /workspace",
		Long:  "Run a command in a sandbox's /workspace. Input, signals and the exit code pass through.",
		Example: `  pinbox exec app -- npm test
  pinbox exec app -- sh -c 'git log | head'`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(commandAfterName(args)) == 0 {
				return errors.New("name a sandbox and a command")
			}
			return nil
		},
		ValidArgsFunction: a.completeSandbox,
		RunE: a.run(func(ctx context.Context, s *api.Service, args []string) error {
			return a.attach(ctx, s, args[0], commandAfterName(args), !noTTY && onTerminal())
		}),
		DisableFlagsInUseLine: true,
	}
	command.Flags().SetInterspersed(false) // Flags after the name are the command's, with or without "--".
	command.Flags().BoolVarP(&noTTY, "no-tty", "T", false, "give the command no terminal")
	return command
}

func commandAfterName(args []string) []string {
	if len(args) > 1 && args[1] == "--" {
		return args[2:]
	}
	return args[min(1, len(args)):]
}
