package cli

import (
	"context"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"pinbox/app/api"
	"pinbox/backend/vault"
)

func newSecret(a *app) *cobra.Command {
	command := &cobra.Command{Use: "secret", Short: "Keep tokens for other git hosts in the OS keyring", Args: cobra.NoArgs, RunE: showHelp}
	command.AddCommand(newSecretSet(a), newSecretList(a), newSecretRemove(a))
	return command
}

func newSecretSet(a *app) *cobra.Command {
	return a.withJSON(&cobra.Command{
		Use:     "set NAME",
		Short:   "Store or replace a secret, from a hidden prompt or stdin",
		Example: "  pinbox secret set work-gitlab\n  pinbox secret set work-gitlab < token.txt",
		Args:    cobra.ExactArgs(1),
		RunE: a.run(func(ctx context.Context, s *api.Service, args []string) error {
			if err := vault.CheckName(args[0]); err != nil {
				return err
			}
			value, err := readHidden(ctx, "Value for "+args[0]+":")
			if err != nil {
				return err
			}
			saved, err := s.SetSecret(ctx, api.NewSecret{Name: args[0], Value: value})
			if err != nil {
				return err
			}
			return a.tell(saved, "Saved %s in the keyring.", saved.Name)
		}),
	})
}

func newSecretList(a *app) *cobra.Command {
	return a.withJSON(&cobra.Command{
		Use:     "ls",
		Aliases: []string{"list"},
		Short:   "List the secrets' names",
		Args:    cobra.NoArgs,
		RunE: a.run(func(ctx context.Context, s *api.Service, _ []string) error {
			secrets, err := s.ListSecrets(ctx, api.Empty{})
			if err != nil {
				return err
			}
			if a.json || len(secrets) == 0 {
				return a.tell(secrets, "No secrets yet. Add one with: pinbox secret set NAME")
			}
			var rows [][]string
			for _, secret := range secrets {
				rows = append(rows, []string{secret.Name, secret.Updated.Local().Format(time.DateOnly), strings.Join(secret.UsedBy, ",")})
			}
			return printTable([]string{"NAME", "UPDATED", "USED BY"}, rows)
		}),
	})
}

func newSecretRemove(a *app) *cobra.Command {
	return a.withJSON(&cobra.Command{
		Use:     "rm NAME",
		Aliases: []string{"remove"},
		Short:   "Remove a secret, and say which repositories use it",
		Args:    cobra.ExactArgs(1),
		RunE: a.run(func(ctx context.Context, s *api.Service, args []string) error {
			removed, err := s.RemoveSecret(ctx, api.SecretName{Name: args[0]})
			if err != nil {
				return err
			}
			if len(removed.UsedBy) > 0 {
				printProblem("warning", "These repositories use "+removed.Name+":", removed.UsedBy,
					"What they fetch with it will be missing until it is set again.", "pinbox secret set "+removed.Name)
			}
			return a.tell(removed, "Removed %s.", removed.Name)
		}),
	})
}
