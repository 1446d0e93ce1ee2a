package cli

import (
	"context"

	"github.com/spf13/cobra"

	"pinbox/app/api"
	"pinbox/backend/box"
	"pinbox/backend/work"
)

func newPull(a *app) *cobra.Command {
	var request api.PullRequest
	var unshallow bool
	command := &cobra.Command{
		Use:               "pull NAME [REF]",
		Short:             "Bring new commits, another ref or more history into a sandbox's origin/*",
		Long:              "Bring new commits, another ref or more history into a sandbox's origin/*.\nIts files and branches stay as they are: merge or rebase inside afterwards.",
		Args:              cobra.RangeArgs(1, 2),
		ValidArgsFunction: a.completeSandbox,
		RunE: a.run(func(ctx context.Context, s *api.Service, args []string) error {
			if request.Name = args[0]; len(args) > 1 {
				request.Ref = args[1]
			}
			if unshallow {
				request.Depth = box.FullHistory
			}
			pulled, err := s.Pull(ctx, request)
			if err != nil {
				return err
			}
			if a.json {
				return printJSON(pulled)
			}
			sayPulled(request, pulled)
			return nil
		}),
	}
	command.Flags().StringVar(&request.Ref, "ref", "", "the branch, tag, pull request or commit (default: the pinned ref)")
	command.Flags().IntVar(&request.Depth, "depth", 0, "also fetch history, to this many commits")
	command.Flags().BoolVar(&unshallow, "unshallow", false, "also fetch all history")
	command.MarkFlagsMutuallyExclusive("depth", "unshallow")
	return a.withJSON(command)
}

func sayPulled(request api.PullRequest, pulled work.Pulled) {
	if pulled.Previous == pulled.Commit {
		say("%s is still at %.7s.", pulled.Ref, pulled.Commit)
	} else {
		say("%s is now at %.7s.", pulled.Ref, pulled.Commit)
	}
	if request.Depth != 0 {
		say("Its history is in the sandbox too.")
	}
	if pulled.MissingLFS > 0 {
		printProblem("warning", "The content of "+work.Counted(pulled.MissingLFS, "LFS file")+" could not be fetched.", nil, "Pull again before you merge.", "")
	}
	sayUnmerged(pulled.Unmerged, pulled.Merge)
}

func sayUnmerged(commits int, merge string) {
	if commits > 0 {
		say("The sandbox's HEAD lacks %s of it. To merge, run inside:\n  $ %s", work.Counted(commits, "commit"), merge)
	}
}
