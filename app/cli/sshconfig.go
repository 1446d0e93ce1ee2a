package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"pinbox/app/api"
)

func newSSHConfig(a *app) *cobra.Command {
	var install, uninstall bool
	command := &cobra.Command{
		Use:   "ssh-config [--install | --uninstall]",
		Short: "Print or install the SSH config for the hosts NAME.pinbox",
		Example: `  pinbox ssh-config --install
  ssh app.pinbox
  rsync -a app.pinbox:dist/ dist/`,
		Args: cobra.NoArgs,
		RunE: a.run(func(ctx context.Context, s *api.Service, _ []string) error {
			if !install && !uninstall {
				status, err := s.GetSSHConfig(ctx, api.Empty{})
				fmt.Print(status.Block)
				return err
			}
			status, err := s.SetSSHConfig(ctx, api.SSHConfigRequest{Installed: install})
			if err != nil {
				return err
			}
			if install {
				say("%s has Pinbox's hosts. Try: ssh NAME.pinbox", status.Path)
			} else {
				say("%s no longer has Pinbox's hosts.", status.Path)
			}
			return nil
		}),
		DisableFlagsInUseLine: true,
	}
	command.Flags().BoolVar(&install, "install", false, "put it at the top of ~/.ssh/config")
	command.Flags().BoolVar(&uninstall, "uninstall", false, "take it out of ~/.ssh/config")
	command.MarkFlagsMutuallyExclusive("install", "uninstall")
	return command
}
