package cli

import (
	"context"

	"github.com/spf13/cobra"

	"pinbox/app/api"
	"pinbox/backend/home"
)

// app is what all commands share.
type app struct {
	service *api.Service
	// releaseSignals stops turning signals into a cancelled context, and cancels it. A command that
	// passes signals on goes on under context.WithoutCancel.
	releaseSignals func()
	// ran tells a command's failure from a mistake in its arguments.
	ran  bool
	json bool
}

// run makes a command's RunE from a function of the opened service.
func (a *app) run(body func(ctx context.Context, s *api.Service, args []string) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) error {
		a.ran = true
		service, err := a.open(command.Context())
		if err != nil {
			return err
		}
		return body(command.Context(), service, args)
	}
}

func (a *app) open(ctx context.Context) (*api.Service, error) {
	if a.service != nil {
		return a.service, nil
	}
	folders, err := home.Find()
	if err != nil {
		return nil, err
	}
	a.service, err = api.Open(ctx, folders)
	return a.service, err
}

func (a *app) close() {
	if a.service != nil {
		_ = a.service.Close()
	}
}

// withJSON gives a command the --json flag, which sets a.json.
func (a *app) withJSON(command *cobra.Command) *cobra.Command {
	command.Flags().BoolVar(&a.json, "json", false, "print JSON")
	return command
}

// tell prints a command's result as JSON, or else says how it went.
func (a *app) tell(result any, format string, args ...any) error {
	if a.json {
		return printJSON(result)
	}
	say(format, args...)
	return nil
}
