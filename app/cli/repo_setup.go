package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"pinbox/app/api"
	"pinbox/backend/agent"
	"pinbox/backend/envfile"
	"pinbox/backend/profile"
)

type setupOptions struct {
	variable string
	paste    bool
}

func newRepoSetup(a *app) *cobra.Command {
	var options setupOptions
	command := a.withJSON(&cobra.Command{
		Use:   "setup ID",
		Short: "Put a coding agent's token into the profile's env file",
		Long: "Put a coding agent's token into the profile's env file.\n\n" +
			"It runs `claude setup-token` where that is installed. Otherwise, and for any other\n" +
			"variable, it takes the value from a hidden prompt or stdin.",
		Example:           "  pinbox repo setup app\n  pinbox repo setup app --variable OPENAI_API_KEY",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: a.completeProfile,
		RunE: a.run(func(ctx context.Context, s *api.Service, args []string) error {
			p, err := options.setUp(ctx, s, args[0])
			if err != nil {
				return err
			}
			return a.tell(p, "Saved %s in %s.", options.variable, profile.EnvFiles.Label(p.EnvFile))
		}),
	})
	command.Flags().StringVar(&options.variable, "variable", agent.ClaudeVariable, "the `NAME` to set")
	command.Flags().BoolVar(&options.paste, "paste", false, "take the value from a hidden prompt or stdin, even where claude is installed")
	return command
}

func (o setupOptions) setUp(ctx context.Context, s *api.Service, id string) (profile.Profile, error) {
	p, err := s.GetProfile(ctx, api.ProfileID{ID: id})
	if err == nil {
		err = envfile.CheckName(o.variable)
	}
	if err != nil {
		return p, err
	}
	if o.variable == agent.ClaudeVariable && !o.paste && agent.HasClaude() {
		say("Running claude setup-token. Sign in when the browser opens.")
		return s.SignInToClaudeAsking(ctx, id, func(ctx context.Context, link string) string {
			say("If no browser opens, go to:\n  %s", link)
			code, _ := readHidden(ctx, "If that page shows a code, paste it here:")
			return strings.TrimSpace(code)
		})
	}
	value, err := readHidden(ctx, "Value for "+o.variable+":")
	if err != nil {
		return p, err
	}
	return s.SetProfileVariable(ctx, api.ProfileVariable{ID: id, Name: o.variable, Value: value})
}
