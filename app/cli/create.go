package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"pinbox/app/api"
	"pinbox/backend/box"
	"pinbox/backend/fault"
)

type createOptions struct {
	request     api.CreateRequest
	network     string
	fullHistory bool
	remove      bool
}

func newCreate(a *app) *cobra.Command {
	var o createOptions
	command := &cobra.Command{
		Use:   "create SOURCE [--rm] [-- COMMAND...]",
		Short: "Create a sandbox whose /workspace is one exact commit",
		Long:  "Create a sandbox whose /workspace is one exact commit.\n\nSOURCE is OWNER/NAME, a URL of a repository, branch, commit or pull request, a profile's id, or the path of a local clone.",
		Example: `  pinbox create cli/cli
  pinbox create cli/cli --ref v2.40.0 --name old-gh
  pinbox create https://github.com/cli/cli/pull/123
  pinbox create cli/cli --rm -- make test`,
		Args: func(command *cobra.Command, args []string) error {
			if dash := command.ArgsLenAtDash(); dash > 0 {
				args = args[:dash]
			}
			return cobra.ExactArgs(1)(command, args)
		},
		RunE: a.run(func(ctx context.Context, s *api.Service, args []string) error {
			if o.remove || len(args) > 1 {
				return a.createAndRun(ctx, s, o, args[0], args[1:])
			}
			p := newProgress()
			job, err := o.begin(ctx, s, p, args[0])
			sandbox, err := p.follow(ctx, job, err)
			if err != nil {
				return err
			}
			return a.reportReady(sandbox)
		}),
	}
	flags, options := command.Flags(), &o.request.Options
	flags.StringVar(&o.request.Ref, "ref", "", "a branch, tag, commit or full ref (default: the default branch)")
	flags.StringVar(&o.request.Name, "name", "", "the sandbox's name (default: repository and ref)")
	flags.StringVar(&options.Workflow, "workflow", "", "the workflow (default: spike, or review for a pull request or a bare commit)")
	flags.IntVar(&options.Depth, "depth", 1, "how many commits of history to fetch")
	flags.BoolVar(&o.fullHistory, "full-history", false, "fetch all history")
	flags.StringVar(&o.network, "network", "default", `"none" cuts the sandbox off from the network`)
	flags.BoolVar(&options.NoDevcontainer, "no-devcontainer", false, "ignore the repository's devcontainer.json")
	flags.StringVar(&options.Devcontainer, "devcontainer", "", "the `path` of the devcontainer.json to use, where there are several")
	flags.StringVar(&options.ApproveHook, "approve-hook", "", "let the profile's hook run on this machine over the files of this `commit`")
	flags.BoolVar(&o.remove, "rm", false, "delete the sandbox, as rm --force does, after the command or else a shell")
	command.MarkFlagsMutuallyExclusive("depth", "full-history")
	command.MarkFlagsMutuallyExclusive("devcontainer", "no-devcontainer")
	_ = command.RegisterFlagCompletionFunc("network", cobra.FixedCompletions([]string{"default", "none"}, cobra.ShellCompDirectiveNoFileComp))
	return a.withJSON(command)
}

func (o createOptions) begin(ctx context.Context, s *api.Service, p *progress, source string) (*api.Job, error) {
	if o.network != "default" && o.network != "none" {
		return nil, fault.New(fault.Invalid, "usage", fmt.Sprintf("%q is not a network.", o.network), `Use "default" or "none".`)
	}
	if o.request.Options.Depth < 1 {
		return nil, fault.New(fault.Invalid, "usage", "--depth must be 1 or more.", "For all history, use --full-history.")
	}
	o.request.Source, o.request.Options.NoNetwork = source, o.network == "none"
	if o.fullHistory {
		o.request.Options.Depth = box.FullHistory
	}
	p.working("Resolve the commit")
	return s.BeginCreate(ctx, o.request)
}

// createAndRun runs a command, or a shell, in a new sandbox. Stdout and the exit code are its own.
func (a *app) createAndRun(ctx context.Context, s *api.Service, o createOptions, source string, args []string) error {
	if a.json {
		return fault.New(fault.Invalid, "usage", "--json does not go with --rm or a command.", "The command's output is the result.")
	}
	p := newProgress()
	job, err := o.begin(ctx, s, p, source)
	if err == nil && o.remove {
		defer func() {
			err := removeSandbox(context.WithoutCancel(ctx), s, job.Sandbox().ID, true)
			if failure := fault.From(err); err != nil && failure.Kind != fault.NotFound {
				printProblem("warning", failure.Message, failure.Details, failure.Remedy, "pinbox rm --force "+job.Sandbox().Name)
			}
		}()
	}
	sandbox, err := p.follow(ctx, job, err)
	if err != nil {
		return err
	}
	if sandbox.Setup.Failure != nil {
		return sandbox.Setup.Failure
	}
	if !o.remove {
		say("%s is ready: %s", sandbox.Name, pinLine(sandbox))
	}
	return a.attach(ctx, s, sandbox.ID, args, onTerminal())
}
