package cli

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"pinbox/app/api"
)

func newSSHProxy(a *app) *cobra.Command {
	return withHome(&cobra.Command{
		Use:    "ssh-proxy HOST",
		Short:  "Be a sandbox's SSH server on stdin and stdout",
		Hidden: true,
		Args:   cobra.ExactArgs(1),
		RunE: a.run(func(ctx context.Context, s *api.Service, args []string) error {
			signal.Ignore(syscall.SIGPIPE) // The client's processes are ended after it has gone.
			return s.ServeSSH(ctx, args[0], os.Stdin, os.Stdout)
		}),
	})
}

// withHome gives --home to a command that other programs start, since they do not pass PINBOX_HOME on.
func withHome(command *cobra.Command) *cobra.Command {
	command.Flags().Func("home", "", func(dir string) error { return os.Setenv("PINBOX_HOME", dir) })
	command.Flags().Lookup("home").Hidden = true
	return command
}
