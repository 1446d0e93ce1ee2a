package cli

import (
	"context"

	"github.com/spf13/cobra"

	"pinbox/app/api"
	"pinbox/backend/access/editor"
	"pinbox/backend/fault"
)

func newOpen(a *app) *cobra.Command {
	var request api.OpenEditorRequest
	command := &cobra.Command{
		Use:               "open NAME",
		Short:             "Open a sandbox in an editor or the system's terminal",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: a.completeSandbox,
		RunE: a.run(func(ctx context.Context, s *api.Service, args []string) error {
			request.Name = args[0]
			opened, err := s.OpenEditor(ctx, request)
			if fault.Code(err) == editor.CodeUnconfirmed && confirm(ctx, fault.From(err).Message+" Open it?") {
				request.Confirmed = true
				opened, err = s.OpenEditor(ctx, request)
			}
			if fault.Code(err) == editor.CodeNeedsSSH && confirm(ctx, fault.From(err).Message+" Add Pinbox's hosts to it?") {
				if _, err = s.SetSSHConfig(ctx, api.SSHConfigRequest{Installed: true}); err == nil {
					opened, err = s.OpenEditor(ctx, request)
				}
			}
			if err == nil {
				say("Opening %s in %s.", request.Name, opened.Title)
			}
			return err
		}),
	}
	command.Flags().StringVar(&request.Editor, "editor", "", "vscode, cursor, zed, jetbrains or terminal (default: the one in Settings, or the first installed)")
	command.Flags().BoolVarP(&request.Confirmed, "yes", "y", false, "accept that the editor lets the sandbox act on this computer")
	_ = command.RegisterFlagCompletionFunc("editor", func(*cobra.Command, []string, string) (ids []string, _ cobra.ShellCompDirective) {
		for _, known := range (editor.Opener{}).List() {
			ids = append(ids, cobra.CompletionWithDesc(known.ID, known.Title))
		}
		return ids, cobra.ShellCompDirectiveNoFileComp
	})
	return command
}
