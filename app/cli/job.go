package cli

import (
	"context"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"pinbox/app/api"
	"pinbox/backend/plain"
)

// beginJob records a job on a sandbox. log takes output that comes before the job is followed.
type beginJob func(ctx context.Context, s *api.Service, name api.SandboxName, log io.Writer) (*api.Job, error)

// jobCommand is a command that follows a job on one sandbox and reports the ready sandbox.
func (a *app) jobCommand(use, short string, begin beginJob) *cobra.Command {
	return a.withJSON(&cobra.Command{
		Use:               use,
		Short:             short,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: a.completeSandbox,
		RunE: a.run(func(ctx context.Context, s *api.Service, args []string) error {
			p := newProgress()
			job, err := begin(ctx, s, api.SandboxName{Name: args[0]}, p.log())
			sandbox, err := p.follow(ctx, job, err)
			if err != nil {
				return err
			}
			return a.reportReady(sandbox)
		}),
	})
}

// reportReady prints the result of a job. Failed set-up commands leave the sandbox, and exit code 1.
func (a *app) reportReady(sandbox api.Sandbox) error {
	var err error
	switch {
	case a.json:
		err = printJSON(sandbox)
	case isTerminal(os.Stdout):
		fmt.Printf("%s is ready: %s\n", sandbox.Name, plain.Line(pinLine(sandbox)))
		say("  $ pinbox shell %s", sandbox.Name)
	default:
		err = printTable(nil, [][]string{listRow(sandbox, false)})
	}
	if failure := sandbox.Setup.Failure; failure != nil && err == nil {
		printFailure(failure)
		return exitError(1)
	}
	return err
}

func pinLine(sandbox api.Sandbox) string {
	if sandbox.Ref == "" {
		return sandbox.Repository + " → " + sandbox.Commit
	}
	return fmt.Sprintf("%s · %s → %s", sandbox.Repository, sandbox.ShortRef, sandbox.Commit)
}
