// Package profile remembers how a repository's sandboxes are set up: profiles, workflows, and the
// files in the config folder that they name.
package profile

import (
	"maps"

	"pinbox/backend/box"
	"pinbox/backend/source"
)

// DockerInDocker is the capability that makes a sandbox privileged and starts a daemon in it.
const DockerInDocker = "docker_in_docker"

// Profile is what Pinbox remembers about a repository. It names files and secrets, and never holds
// their contents.
type Profile struct {
	ID     string `json:"id"`
	Name   string `json:"name"`
	GitURL string `json:"git_url"`
	// Repo is GitURL, parsed.
	Repo source.Repo `json:"repo"`
	// DefaultBase is a branch. When empty, it is the repository's default branch.
	DefaultBase string `json:"default_base"`

	EnvFile        string `json:"env_file"`
	ImageLayerFile string `json:"image_layer_file"`
	HookFile       string `json:"hook_file"`

	// Capabilities may hold keys that this version does not know.
	Capabilities         map[string]any       `json:"capabilities"`
	EnabledWorkflows     []string             `json:"enabled_workflows"`
	DisabledWorkflows    []string             `json:"disabled_workflows"`
	SubmoduleCredentials []box.HostCredential `json:"submodule_credentials"`

	// CPUs and MemoryBytes are zero where the limits in the settings apply.
	CPUs           float64 `json:"cpus"`
	MemoryBytes    int64   `json:"memory_bytes"`
	SkipLFS        bool    `json:"skip_lfs"`
	NoDevcontainer bool    `json:"no_devcontainer"`
}

// Changes are the fields to set on a profile. A nil field is kept.
type Changes struct {
	Name           *string `json:"name,omitempty"`
	GitURL         *string `json:"git_url,omitempty"`
	DefaultBase    *string `json:"default_base,omitempty"`
	EnvFile        *string `json:"env_file,omitempty"`
	ImageLayerFile *string `json:"image_layer_file,omitempty"`
	HookFile       *string `json:"hook_file,omitempty"`
	// Capabilities are merged key by key, and a null removes its key.
	Capabilities         map[string]any        `json:"capabilities,omitempty"`
	EnabledWorkflows     *[]string             `json:"enabled_workflows,omitempty"`
	DisabledWorkflows    *[]string             `json:"disabled_workflows,omitempty"`
	SubmoduleCredentials *[]box.HostCredential `json:"submodule_credentials,omitempty"`
	CPUs                 *float64              `json:"cpus,omitempty"`
	MemoryBytes          *int64                `json:"memory_bytes,omitempty"`
	SkipLFS              *bool                 `json:"skip_lfs,omitempty"`
	NoDevcontainer       *bool                 `json:"no_devcontainer,omitempty"`
}

func (p Profile) with(c Changes) Profile {
	set(&p.Name, c.Name)
	set(&p.GitURL, c.GitURL)
	set(&p.DefaultBase, c.DefaultBase)
	set(&p.EnvFile, c.EnvFile)
	set(&p.ImageLayerFile, c.ImageLayerFile)
	set(&p.HookFile, c.HookFile)
	set(&p.EnabledWorkflows, c.EnabledWorkflows)
	set(&p.DisabledWorkflows, c.DisabledWorkflows)
	set(&p.SubmoduleCredentials, c.SubmoduleCredentials)
	set(&p.CPUs, c.CPUs)
	set(&p.MemoryBytes, c.MemoryBytes)
	set(&p.SkipLFS, c.SkipLFS)
	set(&p.NoDevcontainer, c.NoDevcontainer)

	merged := map[string]any{}
	maps.Copy(merged, p.Capabilities)
	maps.Copy(merged, c.Capabilities)
	maps.DeleteFunc(merged, func(_ string, value any) bool { return value == nil })
	p.Capabilities = merged
	return p
}

func set[T any](field, value *T) {
	if value != nil {
		*field = *value
	}
}
