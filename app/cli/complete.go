package cli

import "github.com/spf13/cobra"

// completeSandbox completes a command's first argument with the names of the sandboxes.
func (a *app) completeSandbox(command *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
	return a.completeNames(command, len(args) == 0, false)
}

// completeSandboxes does so for every argument.
func (a *app) completeSandboxes(command *cobra.Command, _ []string, _ string) ([]string, cobra.ShellCompDirective) {
	return a.completeNames(command, true, false)
}

func (a *app) completeDeleted(command *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
	return a.completeNames(command, len(args) == 0, true)
}

func (a *app) completeNames(command *cobra.Command, wanted, deleted bool) ([]string, cobra.ShellCompDirective) {
	service, err := a.open(command.Context())
	if err != nil || !wanted {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	return service.SandboxNames(deleted), cobra.ShellCompDirectiveNoFileComp
}
