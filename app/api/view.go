package api

import (
	"cmp"
	"time"

	"pinbox/backend/box"
	"pinbox/backend/fault"
	"pinbox/backend/plain"
	"pinbox/backend/sandbox"
	"pinbox/backend/source"
)

// Sandbox is a sandbox as users see it.
type Sandbox struct {
	ID     string         `json:"id"`
	Name   string         `json:"name"`
	Status sandbox.Status `json:"status"`
	// Repository is Repo as people write it, and ShortRef is Ref so.
	Repository string      `json:"repository"`
	Repo       source.Repo `json:"repo"`
	Ref        string      `json:"ref"`
	ShortRef   string      `json:"short_ref"`
	Commit     string      `json:"commit"`
	// Verified says that the workspace was checked to be Commit when it was made.
	Verified bool      `json:"verified"`
	Created  time.Time `json:"created"`
	// KeepUntil is when a deleted sandbox goes for good.
	KeepUntil time.Time `json:"keep_until,omitzero"`

	Steps    []box.Step    `json:"steps"`
	Question *box.Question `json:"question,omitempty"`
	// Failure explains the status, or the last rebuild if that failed.
	Failure  *fault.Error  `json:"failure,omitempty"`
	Warnings []box.Warning `json:"warnings"`
	Setup    box.Setup     `json:"setup"`
	Receipt  Receipt       `json:"receipt"`
}

// Receipt says what went into a sandbox and what it was granted.
type Receipt struct {
	Submodules []box.Submodule `json:"submodules"`
	// Depth is how many commits of history it began with, or -1 for all.
	Depth int `json:"depth"`
	// Workspace is "overlay" or "copy", once there is one.
	Workspace string `json:"workspace,omitempty"`
	Image     string `json:"image,omitempty"`
	Container string `json:"container,omitempty"`
	User      string `json:"user,omitempty"`
	Profile   string `json:"profile,omitempty"`
	Workflow  string `json:"workflow"`
	// Devcontainer is the path of the config in use.
	Devcontainer string   `json:"devcontainer,omitempty"`
	Layers       []string `json:"layers"`
	EnvFile      string   `json:"env_file,omitempty"`
	Hook         string   `json:"hook,omitempty"`
	Network      bool     `json:"network"`
	Privileged   bool     `json:"privileged"`
	CPUs         float64  `json:"cpus,omitempty"`
	MemoryBytes  int64    `json:"memory_bytes,omitempty"`
	Ports        []int    `json:"ports"`
	// Granted and Withheld are the repository's own requests of the host.
	Granted  []string `json:"granted"`
	Withheld []string `json:"withheld"`
}

// Pin is the sandbox's source.
func (s Sandbox) Pin() source.Pin { return source.Pin{Repo: s.Repo, Ref: s.Ref, Commit: s.Commit} }

// describe is the view of a record that this process has just worked on.
func (s *Service) describe(record box.Sandbox) Sandbox { return s.view(s.sandboxes.Describe(record)) }

func (s *Service) view(listed sandbox.Listed) Sandbox {
	pin := listed.Pin
	view := Sandbox{
		ID: listed.ID, Name: listed.Name, Status: listed.Status,
		Repository: pin.Repo.String(), Repo: pin.Repo, Ref: pin.Ref, ShortRef: plain.Line(pin.ShortRef()), Commit: pin.Commit,
		Verified: listed.Workspace != nil, Created: listed.Created, KeepUntil: listed.KeepUntil,
		Steps: append([]box.Step{}, listed.Steps...), Question: listed.Question, Failure: listed.Failure,
		Warnings: append([]box.Warning{}, listed.Warnings...), Setup: listed.Setup, Receipt: s.receipt(listed.Sandbox),
	}
	if listed.Workspace != nil {
		view.Warnings = append(view.Warnings, missingWarnings(listed.Sandbox)...)
	}
	return view
}

func (s *Service) receipt(record box.Sandbox) Receipt {
	plan := record.Plan
	receipt := Receipt{
		Submodules: []box.Submodule{}, Layers: []string{}, Ports: []int{}, Granted: []string{}, Withheld: []string{},
		Depth: cmp.Or(record.Options.Depth, 1), Profile: plan.Profile, Workflow: plan.Workflow, EnvFile: plan.EnvFile, Hook: plan.Hook,
		Network: !plan.NoNetwork, Privileged: plan.DockerInDocker, CPUs: plan.CPUs, MemoryBytes: plan.MemoryBytes,
	}
	for _, layer := range []string{plan.WorkflowLayer, plan.RepoLayer} {
		if layer != "" {
			receipt.Layers = append(receipt.Layers, layer)
		}
	}
	if workspace := record.Workspace; workspace != nil {
		receipt.Submodules, receipt.Workspace = append(receipt.Submodules, workspace.Contents.Submodules...), "overlay"
		if len(workspace.Layers) == 0 {
			receipt.Workspace = "copy"
		}
	}
	if runtime := record.Runtime; runtime != nil {
		receipt.Image, receipt.Container, receipt.User, receipt.Devcontainer = runtime.Image, s.engine.Name(record.ID), runtime.User, runtime.Config
		receipt.Privileged = receipt.Privileged || runtime.Access.Privileged
		receipt.Ports = append(receipt.Ports, runtime.Ports...)
		receipt.Granted, receipt.Withheld = append(receipt.Granted, runtime.Granted...), append(receipt.Withheld, runtime.Withheld...)
	}
	return receipt
}
