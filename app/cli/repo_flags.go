package cli

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/docker/go-units"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"pinbox/backend/box"
	"pinbox/backend/fault"
	"pinbox/backend/profile"
	"pinbox/backend/source"
)

// repoFlags are the fields of a profile, as `repo add` and `repo edit` take them.
type repoFlags struct {
	flags                     *pflag.FlagSet
	memory                    byteSize
	enable, disable, reset    []string
	credentials, droppedHosts []string
	rows                      []box.HostCredential
}

func (f *repoFlags) addTo(command *cobra.Command) {
	f.flags = command.Flags()
	f.flags.SortFlags = false
	f.flags.String("name", "", "what lists call the repository")
	f.flags.String("default-base", "", "the `BRANCH` to start from and open pull requests against (default: the repository's own)")
	f.flags.String("env-file", "", "a `FILE` in the config folder's secrets/")
	f.flags.String("image-layer-file", "", "a Dockerfile fragment: a `FILE` in layers/")
	f.flags.String("hook-file", "", "a script to run on this machine over each checkout: a `FILE` in hooks/")
	f.flags.StringArrayVar(&f.credentials, "submodule-credential", nil, "use a secret for a git host: `[USER@]HOST=SECRET`")
	f.flags.StringSliceVar(&f.enable, "enable-workflow", nil, "offer a `WORKFLOW`")
	f.flags.StringSliceVar(&f.disable, "disable-workflow", nil, "never offer a `WORKFLOW`")
	f.flags.StringSliceVar(&f.reset, "reset-workflow", nil, "neither enable nor disable a `WORKFLOW`")
	f.flags.Bool("docker-in-docker", false, "start a Docker daemon in each sandbox; this amounts to root on the Docker host")
	f.flags.Float64("cpus", 0, "the most CPUs that a sandbox may use, such as 1.5; 0 for the default")
	f.flags.Var(&f.memory, "memory", "the most memory that a sandbox may use, such as 4g; 0 for the default")
	f.flags.Bool("skip-lfs", false, "leave LFS files as pointers")
	f.flags.Bool("no-devcontainer", false, "ignore the repository's devcontainer.json")
	// The fields' own names work too.
	f.flags.SetNormalizeFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		name = strings.ReplaceAll(name, "_", "-")
		return pflag.NormalizedName(strings.Replace(name, "abled-workflows", "able-workflow", 1))
	})
}

// parse reads the credentials. No error repeats them: people paste the token itself.
func (f *repoFlags) parse() (err error) {
	for _, text := range f.credentials {
		host, secret, _ := strings.Cut(text, "=")
		if strings.TrimSpace(host) == "" || strings.TrimSpace(secret) == "" {
			return fault.New(fault.Invalid, "usage", "--submodule-credential takes HOST=SECRET, where SECRET is a secret's name.", "Store the token first.").
				WithCommand("pinbox secret set NAME")
		}
		row := box.HostCredential{Host: host, Secret: secret}
		if at := strings.LastIndex(host, "@"); at >= 0 && !strings.Contains(host, "/") {
			row.User, row.Host = host[:at], host[at+1:]
		}
		f.rows = append(f.rows, row)
	}
	for i, host := range f.droppedHosts {
		if f.droppedHosts[i], err = source.ParseHost(host); err != nil {
			return err
		}
	}
	return nil
}

// changes sets what was given on top of p.
func (f *repoFlags) changes(p profile.Profile) profile.Changes {
	named := slices.Concat(f.enable, f.disable, f.reset)
	isNamed := func(workflow string) bool {
		return slices.ContainsFunc(named, func(name string) bool { return strings.EqualFold(strings.TrimSpace(name), workflow) })
	}
	isDropped := func(row box.HostCredential) bool { return slices.Contains(f.droppedHosts, row.Host) }
	changes := profile.Changes{
		Name:                 given(f.flags, "name", f.flags.GetString),
		GitURL:               given(f.flags, "git-url", f.flags.GetString),
		DefaultBase:          given(f.flags, "default-base", f.flags.GetString),
		EnvFile:              given(f.flags, "env-file", f.flags.GetString),
		ImageLayerFile:       given(f.flags, "image-layer-file", f.flags.GetString),
		HookFile:             given(f.flags, "hook-file", f.flags.GetString),
		CPUs:                 given(f.flags, "cpus", f.flags.GetFloat64),
		SkipLFS:              given(f.flags, "skip-lfs", f.flags.GetBool),
		NoDevcontainer:       given(f.flags, "no-devcontainer", f.flags.GetBool),
		EnabledWorkflows:     new(append(slices.DeleteFunc(slices.Clone(p.EnabledWorkflows), isNamed), f.enable...)),
		DisabledWorkflows:    new(append(slices.DeleteFunc(slices.Clone(p.DisabledWorkflows), isNamed), f.disable...)),
		SubmoduleCredentials: new(append(slices.DeleteFunc(slices.Clone(p.SubmoduleCredentials), isDropped), f.rows...)),
	}
	if f.flags.Changed("memory") {
		changes.MemoryBytes = new(int64(f.memory))
	}
	if on := given(f.flags, "docker-in-docker", f.flags.GetBool); on != nil {
		changes.Capabilities = map[string]any{profile.DockerInDocker: *on}
	}
	return changes
}

// given returns a flag's value, or nil if it was left out.
func given[T any](flags *pflag.FlagSet, name string, get func(string) (T, error)) *T {
	if value, err := get(name); err == nil && flags.Changed(name) {
		return &value
	}
	return nil
}

// byteSize is a flag that reads sizes as `docker run --memory` does.
type byteSize int64

func (b *byteSize) Set(text string) (err error) {
	*(*int64)(b), err = units.RAMInBytes(cmp.Or(strings.TrimSpace(text), "0"))
	return err
}

func (b *byteSize) String() string { return strconv.FormatInt(int64(*b), 10) }

func (*byteSize) Type() string { return "SIZE" }
