package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"pinbox/app/api"
	"pinbox/backend/profile"
)

func newRepo(a *app) *cobra.Command {
	command := &cobra.Command{Use: "repo", Short: "Manage what Pinbox remembers about each repository", Args: cobra.NoArgs, RunE: showHelp}
	command.AddCommand(newRepoAdd(a), newRepoEdit(a), newRepoList(a), newRepoShow(a), newRepoRemove(a), newRepoSetup(a), newRepoWorkflows(a), newRepoStarter(a))
	return command
}

func newRepoAdd(a *app) *cobra.Command {
	var id string
	var fields repoFlags
	command := a.withJSON(&cobra.Command{
		Use:     "add GIT_URL",
		Short:   "Add a repository's profile",
		Example: "  pinbox repo add acme/app --env-file app.env --submodule-credential gitlab.com=work-gitlab",
		Args:    cobra.ExactArgs(1),
		RunE: a.run(func(ctx context.Context, s *api.Service, args []string) error {
			if err := fields.parse(); err != nil {
				return err
			}
			request := api.ProfileChanges{ID: id, Changes: fields.changes(profile.Profile{})}
			request.GitURL = &args[0]
			p, err := s.AddProfile(ctx, request)
			if err != nil {
				return err
			}
			warnOfProfile(ctx, s, p, request.Changes)
			return a.tell(p, "Added %s for %s. Create a sandbox with: pinbox create %[1]s", p.ID, p.Repo)
		}),
	})
	command.Flags().StringVar(&id, "id", "", "what commands call the repository; fixed once added (default: its name)")
	fields.addTo(command)
	return command
}

func newRepoEdit(a *app) *cobra.Command {
	var fields repoFlags
	command := a.withJSON(&cobra.Command{
		Use:               "edit ID",
		Short:             "Change the fields that are given, and keep the rest",
		Example:           "  pinbox repo edit app --hook-file strip.sh\n  pinbox repo edit app --hook-file '' --docker-in-docker=false",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: a.completeProfile,
		RunE: a.run(func(ctx context.Context, s *api.Service, args []string) error {
			if err := fields.parse(); err != nil {
				return err
			}
			p, err := s.EditProfile(ctx, args[0], fields.changes)
			if err != nil {
				return err
			}
			warnOfProfile(ctx, s, p, fields.changes(p))
			return a.tell(p, "Saved %s. Its sandboxes get the change with: pinbox rebuild NAME", p.ID)
		}),
	})
	command.Flags().String("git-url", "", "the repository")
	command.Flags().StringArrayVar(&fields.droppedHosts, "remove-submodule-credential", nil, "forget the credential for a `HOST`")
	fields.addTo(command)
	return command
}

// warnOfProfile says what the fields just given do not do, or what they give away.
func warnOfProfile(ctx context.Context, s *api.Service, p profile.Profile, given profile.Changes) {
	if given.Capabilities[profile.DockerInDocker] == true {
		say("warning: Docker in Docker makes a sandbox privileged, which amounts to root on the Docker host.")
	}
	if given.HookFile != nil && p.HookFile != "" {
		say("note: Files that the hook strips remain in git history.")
	}
	secrets, err := s.ListSecrets(ctx, api.Empty{})
	for _, row := range p.SubmoduleCredentials {
		if err == nil && !slices.ContainsFunc(secrets, func(secret api.SecretInfo) bool { return strings.EqualFold(secret.Name, row.Secret) }) {
			printProblem("warning", fmt.Sprintf("The secret %s, for %s, does not exist yet.", row.Secret, row.Host), nil, "", "pinbox secret set "+row.Secret)
		}
	}
}

func newRepoList(a *app) *cobra.Command {
	return a.withJSON(&cobra.Command{
		Use:     "ls",
		Aliases: []string{"list"},
		Short:   "List the profiles",
		Args:    cobra.NoArgs,
		RunE: a.run(func(ctx context.Context, s *api.Service, _ []string) error {
			profiles, err := s.ListProfiles(ctx, api.Empty{})
			if err != nil {
				return err
			}
			if a.json || len(profiles) == 0 {
				return a.tell(profiles, "No profiles yet. Add one with pinbox repo add GIT_URL, or run pinbox quickstart in a clone.")
			}
			var rows [][]string
			for _, p := range profiles {
				rows = append(rows, []string{p.ID, p.Name, p.GitURL, p.DefaultBase})
			}
			return printTable([]string{"ID", "NAME", "GIT URL", "BASE"}, rows)
		}),
	})
}

func newRepoShow(a *app) *cobra.Command {
	return a.withJSON(&cobra.Command{
		Use:               "show ID",
		Short:             "Show a profile",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: a.completeProfile,
		RunE: a.run(func(ctx context.Context, s *api.Service, args []string) error {
			p, err := s.GetProfile(ctx, api.ProfileID{ID: args[0]})
			if err != nil {
				return err
			}
			if a.json {
				return printJSON(p)
			}
			return printTable(nil, profileRows(p))
		}),
	})
}

func profileRows(p profile.Profile) [][]string {
	var credentials []string
	for _, row := range p.SubmoduleCredentials {
		credentials = append(credentials, strings.TrimPrefix(row.User+"@", "@")+row.Host+"="+row.Secret)
	}
	var cpus, memory string
	if p.CPUs > 0 {
		cpus = fmt.Sprint(p.CPUs)
	}
	if p.MemoryBytes > 0 {
		memory = formatBytes(p.MemoryBytes)
	}
	rows := [][]string{
		{"id", p.ID},
		{"name", p.Name},
		{"git_url", p.GitURL},
		{"default_base", p.DefaultBase},
		{"env_file", p.EnvFile},
		{"image_layer_file", p.ImageLayerFile},
		{"hook_file", p.HookFile},
		{"docker_in_docker", strconv.FormatBool(p.Capabilities[profile.DockerInDocker] == true)},
		{"enabled_workflows", strings.Join(p.EnabledWorkflows, ", ")},
		{"disabled_workflows", strings.Join(p.DisabledWorkflows, ", ")},
		{"submodule_credentials", strings.Join(credentials, ", ")},
		{"cpus", cpus},
		{"memory", memory},
		{"skip_lfs", strconv.FormatBool(p.SkipLFS)},
		{"no_devcontainer", strconv.FormatBool(p.NoDevcontainer)},
	}
	for _, row := range rows {
		row[1] = cmp.Or(row[1], "-")
	}
	return rows
}

func newRepoRemove(a *app) *cobra.Command {
	return a.withJSON(&cobra.Command{
		Use:               "rm ID",
		Aliases:           []string{"remove"},
		Short:             "Forget a profile; its files, secrets and sandboxes stay",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: a.completeProfile,
		RunE: a.run(func(ctx context.Context, s *api.Service, args []string) error {
			request := api.ProfileID{ID: args[0]}
			if _, err := s.RemoveProfile(ctx, request); err != nil {
				return err
			}
			return a.tell(request, "Removed %s. Its files, secrets and sandboxes stay.", request.ID)
		}),
	})
}

func (a *app) completeProfile(command *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
	var ids []string
	if s, err := a.open(command.Context()); err == nil && len(args) == 0 {
		profiles, _ := s.ListProfiles(command.Context(), api.Empty{})
		for _, p := range profiles {
			ids = append(ids, p.ID)
		}
	}
	return ids, cobra.ShellCompDirectiveNoFileComp
}
