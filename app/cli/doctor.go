package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"pinbox/app/api"
	"pinbox/backend/plain"
)

func newDoctor(a *app) *cobra.Command {
	return a.withJSON(&cobra.Command{
		Use:   "doctor",
		Short: "Check gh, its sign-in, git and Docker",
		Args:  cobra.NoArgs,
		RunE: a.run(func(ctx context.Context, s *api.Service, _ []string) error {
			diagnosis, err := s.Doctor(ctx, api.DoctorRequest{})
			if err != nil {
				return err
			}
			if a.json {
				err = printJSON(diagnosis)
			} else {
				printChecks(diagnosis.Checks)
			}
			if i := slices.IndexFunc(diagnosis.Checks, func(c api.Check) bool { return c.Failure != nil }); i >= 0 {
				return exitError(exitCodes[diagnosis.Checks[i].Failure.Kind])
			}
			return err
		}),
	})
}

func printChecks(checks []api.Check) {
	line := func(state, title, text string) { fmt.Printf("%-5s %-11s %s\n", state, title, plain.Line(text)) }
	for _, check := range checks {
		if check.Failure == nil {
			line("ok", check.Title, check.Detail)
			continue
		}
		line("FAIL", check.Title, check.Failure.Message)
		if check.Failure.Remedy != "" {
			line("", "", check.Failure.Remedy)
		}
		if check.Failure.Command != "" {
			line("", "", "$ "+check.Failure.Command)
		}
	}
}
