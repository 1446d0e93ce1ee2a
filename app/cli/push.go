package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"pinbox/app/api"
	"pinbox/backend/box"
	"pinbox/backend/fault"
	"pinbox/backend/work"
)

type pushOptions struct {
	work.PushOptions
	branch      string
	dryRun, yes bool
	// pullChosen says that --pr was given, either way.
	pullChosen bool
}

func newPush(a *app) *cobra.Command {
	var o pushOptions
	command := &cobra.Command{
		Use:               "push NAME",
		Short:             "Push a sandbox's commits, and open a pull request",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: a.completeSandbox,
	}
	flags := command.Flags()
	command.RunE = a.run(func(ctx context.Context, s *api.Service, args []string) error {
		target := api.PushTarget{Name: args[0], Branch: o.branch}
		o.Commit, o.pullChosen = flags.Changed("commit"), flags.Changed("pr")
		if o.dryRun {
			plan, err := s.PlanPush(ctx, target)
			if err != nil {
				return err
			}
			if o.preview(plan); a.json {
				return printJSON(plan)
			}
			return nil
		}
		pushed, err := o.push(ctx, s, target, interactive() && !o.yes && !a.json)
		if err != nil {
			return err
		}
		sayPushed(pushed)
		if a.json {
			return printJSON(pushed)
		}
		if pushed.Pull != nil {
			fmt.Println(pushed.Pull.URL)
		}
		return nil
	})
	flags.StringVarP(&o.branch, "branch", "b", "", "the branch to push to; Pinbox never picks the default branch by itself")
	flags.StringVarP(&o.Message, "commit", "m", "", "first commit what is uncommitted, with this `message`")
	flags.BoolVar(&o.Force, "force", false, "replace commits on the branch that the sandbox lacks")
	flags.BoolVar(&o.PullRequest, "pr", false, "open a pull request; --pr=false skips the workflow's")
	flags.StringVar(&o.Title, "title", "", "the pull request's title (default: from the commits)")
	flags.StringVar(&o.Body, "body", "", "the pull request's description (default: from the commits)")
	flags.StringVar(&o.Base, "base", "", "the pull request's base (default: the profile's, or the default branch)")
	flags.BoolVar(&o.Draft, "draft", false, "open the pull request as a draft")
	flags.StringSliceVar(&o.Reviewers, "reviewer", nil, "a login or org/team to ask for a review")
	flags.BoolVarP(&o.dryRun, "dry-run", "n", false, "show what would go where, and stop")
	flags.BoolVarP(&o.yes, "yes", "y", false, "ask nothing")
	return a.withJSON(command)
}

func (o *pushOptions) push(ctx context.Context, s *api.Service, target api.PushTarget, asking bool) (work.Pushed, error) {
	if !asking {
		return s.PlanAndPush(ctx, target, func(plan work.PushPlan) (work.PushOptions, error) {
			o.preview(plan)
			return o.PushOptions, nil
		})
	}
	plan, err := s.PlanPush(ctx, target)
	if err != nil {
		return work.Pushed{}, err
	}
	o.preview(plan)
	if err := o.ask(ctx, plan); err != nil {
		return work.Pushed{}, err
	}
	target.Branch = plan.Branch
	return s.Push(ctx, api.PushRequest{PushTarget: target, Head: plan.Head, RemoteHead: plan.RemoteHead, Options: o.PushOptions})
}

// preview settles whether there will be a pull request, and says what the push will do.
func (o *pushOptions) preview(plan work.PushPlan) {
	if !o.pullChosen {
		o.PullRequest = plan.WantsPull || o.Title != "" || o.Body != "" || o.Base != "" || o.Draft || len(o.Reviewers) > 0
	}
	state := "new branch"
	if plan.RemoteHead != "" {
		state = fmt.Sprintf("now at %.7s", plan.RemoteHead)
	}
	if plan.IsDefault {
		state = "the default branch, " + state
	}
	commits := plan.CommitCount
	if o.Commit && len(plan.Uncommitted) > 0 {
		commits++
	}
	say("%s for %s, branch %s (%s)", work.Counted(commits, "new commit"), plan.Repo, plan.Branch, state)
	sayCommits(plan.Log)
	if plan.Earlier > 0 {
		say("  on top of %s pushed or pulled since the pin", work.Counted(plan.Earlier, "commit"))
	}
	if o.Commit {
		sayList("To be committed first:", plan.Uncommitted)
	} else {
		sayList("Not committed:", plan.Uncommitted)
	}
	sayList("Not part of a push:", plan.LeftOut)
	if plan.Diverged && o.Force {
		say("Commits on %s that the sandbox lacks will be replaced.", plan.Branch)
	}
	if o.PullRequest {
		say("Then a pull request into %s.", o.BaseOf(plan))
	}
}

func (o *pushOptions) ask(ctx context.Context, plan work.PushPlan) (err error) {
	if len(plan.Uncommitted) > 0 && !o.Commit {
		if o.Message, err = prompt(ctx, "Message to commit these changes with (Enter leaves them out):"); err != nil {
			return err
		}
		o.Commit = o.Message != ""
	}
	if o.PullRequest && plan.Finish == box.FinishPeerReview && len(o.Reviewers) == 0 && plan.RemoteHead == "" {
		names, err := prompt(ctx, "Reviewers (logins or org/team):")
		if err != nil {
			return err
		}
		o.Reviewers = []string{names}
	}
	if err := o.Check(plan); err != nil {
		return err
	}
	if !confirm(ctx, "Push?") {
		return fault.ErrCancelled
	}
	return nil
}

func sayPushed(pushed work.Pushed) {
	if pushed.UpToDate {
		say("%s is already at %.7s.", pushed.Branch, pushed.Head)
	} else {
		say("Pushed %.7s to %s.", pushed.Head, pushed.Branch)
	}
	if pushed.PullExisted {
		say("Pull request #%d is already open.", pushed.Pull.Number)
	} else if pushed.Pull != nil {
		say("Opened pull request #%d.", pushed.Pull.Number)
	}
	for _, warning := range pushed.Warnings {
		printProblem("warning", warning.Message, warning.Details, warning.Remedy, warning.Command)
	}
}

func sayList(title string, lines []string) {
	if len(lines) > 0 {
		say("%s", title)
	}
	for _, line := range lines {
		say("  %s", line)
	}
}
