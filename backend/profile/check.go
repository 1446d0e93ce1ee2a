package profile

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"pinbox/backend/fault"
	"pinbox/backend/github"
	"pinbox/backend/plain"
	"pinbox/backend/settings"
	"pinbox/backend/source"
)

const (
	maxIDLength        = 48
	maxNameLength      = 200
	maxCapabilityBytes = 16 << 10
	minCPUs            = 0.01
)

var (
	validID = regexp.MustCompile(`^[a-z0-9][a-z0-9._-]*$`)
	notInID = regexp.MustCompile(`[^a-z0-9._-]+`)
)

// invalid is the fault of one field. Its code, FIELD_invalid, tells a form where to show it.
func invalid(field, message, remedy string) *fault.Error {
	return fault.New(fault.Invalid, field+"_invalid", message, remedy)
}

func checkID(id string) error {
	if len(id) > maxIDLength || !validID.MatchString(id) {
		return invalid("id", "That is not a valid id.",
			fmt.Sprintf("Use up to %d letters, digits, dots, dashes and underscores, starting with a letter or digit.", maxIDLength))
	}
	return nil
}

// Suggestion is the id and name that a git URL would get.
type Suggestion struct {
	ID   string `json:"id"`
	Name string `json:"name"`
}

// Suggest makes a free id and a name from a git URL.
func (r *Registry) Suggest(gitURL string) (Suggestion, error) {
	repo, err := parseRepo(gitURL)
	if err != nil {
		return Suggestion{}, err
	}
	stem := cmp.Or(strings.Trim(notInID.ReplaceAllString(strings.ToLower(repo.Name()), "-"), "._-"), "repo")
	stem = stem[:min(len(stem), maxIDLength-4)]
	for id, n := stem, 2; ; id, n = fmt.Sprintf("%s-%d", stem, n), n+1 {
		if _, taken, err := r.Lookup(id); err != nil || !taken {
			return Suggestion{ID: id, Name: repo.Name()}, err
		}
	}
}

func parseRepo(gitURL string) (source.Repo, error) {
	if strings.TrimSpace(gitURL) == "" {
		return source.Repo{}, invalid("git_url", "The git URL is missing.", "Give one such as https://github.com/owner/name.")
	}
	spec, err := source.Parse(gitURL, github.DefaultHost())
	if err != nil {
		cause := fault.From(err)
		return source.Repo{}, invalid("git_url", cause.Message, cause.Remedy)
	}
	return spec.Repo, nil
}

// checked returns p in the form that is stored, or the first thing wrong with it.
func (r *Registry) checked(p, old Profile) (_ Profile, err error) {
	if p.GitURL != old.GitURL || old.ID == "" {
		if p.Repo, err = r.unclaimedRepo(p); err != nil {
			return p, err
		}
		p.GitURL = p.Repo.URL()
	}
	if p.Name = cmp.Or(strings.TrimSpace(plain.Line(p.Name)), p.Repo.Name()); len([]rune(p.Name)) > maxNameLength {
		return p, invalid("name", "The name is too long.", fmt.Sprintf("Use up to %d characters.", maxNameLength))
	}
	p.DefaultBase = strings.TrimPrefix(strings.TrimSpace(p.DefaultBase), "refs/heads/")
	if err := source.CheckRef(p.DefaultBase); p.DefaultBase != "" && err != nil {
		return p, invalid("default_base", fmt.Sprintf("%.80q cannot name a branch. %s", p.DefaultBase, fault.From(err).Message), "Leave it empty for the repository's default branch.")
	}
	if p.EnvFile, err = r.Files.reference(EnvFiles, p.EnvFile); err != nil {
		return p, err
	}
	if p.ImageLayerFile, err = r.Files.reference(Layers, p.ImageLayerFile); err != nil {
		return p, err
	}
	if p.HookFile, err = r.Files.reference(Hooks, p.HookFile); err != nil {
		return p, err
	}
	if p.EnabledWorkflows, err = r.knownWorkflows(p.EnabledWorkflows, old.EnabledWorkflows); err != nil {
		return p, err
	}
	if p.DisabledWorkflows, err = r.knownWorkflows(p.DisabledWorkflows, old.DisabledWorkflows); err != nil {
		return p, err
	}
	if p.SubmoduleCredentials, err = checkedCredentials(p.SubmoduleCredentials); err != nil {
		return p, err
	}
	return p, cmp.Or(checkCapabilities(p.Capabilities), checkLimits(p))
}

func (r *Registry) unclaimedRepo(p Profile) (source.Repo, error) {
	repo, err := parseRepo(p.GitURL)
	if err != nil {
		return repo, err
	}
	other, claimed, err := r.For(repo)
	if claimed && other.ID != p.ID {
		err = fault.New(fault.Conflict, "git_url_taken", fmt.Sprintf("%s already has the profile %q.", repo, other.ID), "Edit that one, which takes the same settings.").
			WithCommand("pinbox repo edit " + other.ID + " --help")
	}
	return repo, err
}

// knownWorkflows refuses a misspelt name, which would leave on a workflow that the user meant to
// disable. A name that was already listed stays, even if its file has gone.
func (r *Registry) knownWorkflows(names, listed []string) ([]string, error) {
	known := []string{}
	for _, name := range names {
		if name = foldID(name); name == "" || slices.Contains(known, name) {
			continue
		}
		if _, err := r.Workflow(name); fault.Code(err) == codeNoWorkflow && !slices.Contains(listed, name) {
			return nil, err
		}
		known = append(known, name)
	}
	return known, nil
}

func checkCapabilities(capabilities map[string]any) error {
	if value, given := capabilities[DockerInDocker]; given {
		if _, isBool := value.(bool); !isBool {
			return invalid("capabilities", "capabilities.docker_in_docker is neither true nor false.", "Send it as a boolean.")
		}
	}
	if encoded, err := json.Marshal(capabilities); err != nil || len(encoded) > maxCapabilityBytes {
		return invalid("capabilities", "The capabilities are larger than 16 KB.", "Set a key to null to remove it.")
	}
	return nil
}

func checkLimits(p Profile) error {
	if math.IsNaN(p.CPUs) || math.IsInf(p.CPUs, 0) || (p.CPUs != 0 && p.CPUs < minCPUs) {
		return invalid("cpus", "The CPU limit must be at least 0.01.", "Raise it, or leave it empty for the default.")
	}
	if p.MemoryBytes != 0 && p.MemoryBytes < settings.MinMemory {
		return invalid("memory_bytes", "A sandbox needs at least 64 MB of memory.", "Raise the limit, or leave it empty for the default.")
	}
	return nil
}
