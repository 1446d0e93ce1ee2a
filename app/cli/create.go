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
}

func newCreate(a *app) *cobra.Command {
	var o createOptions
	command := &cobra.Command{
		Use:   "create SOURCE",
		Short: "Create a sandbox whose /workspace is one exact commit",
		Long:  "Create a sandbox whose /workspace is one exact commit.\n\nSOURCE is OWNER/NAME, a URL of a repository, branch, commit or pull request, a profile's id, or the path of a local clone.",
		Example: `  pinbox create cli/cli
  pinbox create cli/cli --ref v2.40.0 --name old-gh
  pinbox create https://github.com/cli/cli/pull/123`,
		Args: cobra.ExactArgs(1),
		RunE: a.run(func(ctx context.Context, s *api.Service, args []string) error {
			sandbox, err := o.create(ctx, s, args[0])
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
	command.MarkFlagsMutuallyExclusive("depth", "full-history")
	command.MarkFlagsMutuallyExclusive("devcontainer", "no-devcontainer")
	_ = command.RegisterFlagCompletionFunc("network", cobra.FixedCompletions([]string{"default", "none"}, cobra.ShellCompDirectiveNoFileComp))
	return a.withJSON(command)
}

func (o createOptions) create(ctx context.Context, s *api.Service, source string) (api.Sandbox, error) {
	if o.network != "default" && o.network != "none" {
		return api.Sandbox{}, fault.New(fault.Invalid, "usage", fmt.Sprintf("%q is not a network.", o.network), `Use "default" or "none".`)
	}
	if o.request.Options.Depth < 1 {
		return api.Sandbox{}, fault.New(fault.Invalid, "usage", "--depth must be 1 or more.", "For all history, use --full-history.")
	}
	o.request.Source, o.request.Options.NoNetwork = source, o.network == "none"
	if o.fullHistory {
		o.request.Options.Depth = box.FullHistory
	}
	p := newProgress()
	p.working("Resolve the commit")
	job, err := s.BeginCreate(ctx, o.request)
	return p.follow(ctx, job, err)
}
