// Package box describes a sandbox: the record that the lifecycle, the driver and the store share.
// Nothing in it is a credential or the content of an env file.
package box

import (
	"fmt"
	"time"

	"pinbox/backend/fault"
	"pinbox/backend/source"
)

// WorkspaceDir is where every container mounts the checkout.
const WorkspaceDir = "/workspace"

// Phase is how far a sandbox's life has come. Whether it is running is the engine's to say.
type Phase string

// The phases.
const (
	Creating Phase = "creating"
	Failed   Phase = "failed"
	Ready    Phase = "ready"
	// Trashed is deleted, with its unsaved work kept until KeepUntil.
	Trashed  Phase = "trashed"
	Deleting Phase = "deleting"
)

// Sandbox is the stored record.
type Sandbox struct {
	ID      string     `json:"id"`
	Name    string     `json:"name"`
	Pin     source.Pin `json:"pin"`
	Options Options    `json:"options"`
	Created time.Time  `json:"created"`
	// RequestID makes a repeated request return this sandbox in place of a second one.
	RequestID string `json:"request_id,omitempty"`
	// Engine is the endpoint of the Docker engine that holds the sandbox.
	Engine string `json:"engine"`
	// ForkOf is the id of the sandbox whose files this one starts with.
	ForkOf string `json:"fork_of,omitempty"`

	Phase Phase `json:"phase"`
	Plan  Plan  `json:"plan"`
	// Workspace is set once, when the checkout is verified. That seals it: no container with a
	// token mounts it afterwards, and nothing checks it out again.
	Workspace *Workspace `json:"workspace,omitempty"`
	// Hook is set once the plan's hook has run and its changes are in the workspace.
	Hook    *HookResult `json:"hook,omitempty"`
	Runtime *Runtime    `json:"runtime,omitempty"`
	// Used says that the workspace may hold the user's work, so only a delete removes it.
	Used bool `json:"used,omitempty"`

	Steps    []Step       `json:"steps,omitempty"`
	Question *Question    `json:"question,omitempty"`
	Failure  *fault.Error `json:"failure,omitempty"`
	Warnings []Warning    `json:"warnings,omitempty"`
	Setup    Setup        `json:"setup,omitzero"`
	// CancelAsked tells the process that is creating the sandbox to stop.
	CancelAsked bool      `json:"cancel_asked,omitempty"`
	KeepUntil   time.Time `json:"keep_until,omitzero"`
}

// Options are the choices made when creating a sandbox.
type Options struct {
	// Profile is a profile's id. When empty, the repository's profile applies, if it has one.
	Profile  string `json:"profile,omitempty"`
	Workflow string `json:"workflow,omitempty"`
	// Depth is how many commits of history to fetch: 0 means one, and FullHistory all.
	Depth          int  `json:"depth,omitempty"`
	NoNetwork      bool `json:"no_network,omitempty"`
	NoDevcontainer bool `json:"no_devcontainer,omitempty"`
	// Devcontainer is the path of the config to use where a repository has several.
	Devcontainer string `json:"devcontainer,omitempty"`
	// ApproveHook is the commit over whose files the profile's hook may run, where that needs approval.
	ApproveHook string `json:"approve_hook,omitempty"`
}

// FullHistory is the Depth that fetches every commit.
const FullHistory = -1

// Workspace says where a sandbox's files are.
type Workspace struct {
	// Volume is what a container mounts at WorkspaceDir.
	Volume string `json:"volume"`
	// Layers are the snapshot volumes under a copy-on-write workspace, topmost first.
	// A copied workspace has none.
	Layers []string `json:"layers,omitempty"`
	// Snapshot is the key of the snapshot that the workspace started from.
	Snapshot string   `json:"snapshot"`
	Owner    Owner    `json:"owner"`
	Contents Contents `json:"contents"`
}

// Owner is the user and group that own a workspace's files.
type Owner struct {
	UID int `json:"uid"`
	GID int `json:"gid"`
}

// String is the owner as chown and Docker take it.
func (o Owner) String() string { return fmt.Sprintf("%d:%d", o.UID, o.GID) }

// DefaultOwner is the user of Pinbox's base image.
var DefaultOwner = Owner{UID: 1000, GID: 1000}

// Contents is what the courier found in a checkout, kept so that a cached create need not look.
type Contents struct {
	// HasDevcontainer says that .devcontainer or .devcontainer.json exists at the root.
	HasDevcontainer bool `json:"has_devcontainer,omitempty"`
	// ConfigDigest, if set, is the same wherever the ConfigPaths hold the same files.
	ConfigDigest string      `json:"config_digest,omitempty"`
	Submodules   []Submodule `json:"submodules,omitempty"`
	// Missing lists the submodules and LFS files that could not be fetched.
	Missing []Warning `json:"missing,omitempty"`
}

// ConfigPaths are where a dev container usually has all that it needs.
var ConfigPaths = []string{".devcontainer", ".devcontainer.json", ".dockerignore"}

// Submodule is one verified submodule, at any depth.
type Submodule struct {
	Path   string `json:"path"`
	URL    string `json:"url"`
	Commit string `json:"commit"`
}

// HookResult records that a hook ran.
type HookResult struct {
	// Changed is how many paths it changed.
	Changed int `json:"changed"`
}

// Warning is a lasting note about something that a ready sandbox lacks.
type Warning struct {
	Code    string `json:"code"`
	Message string `json:"message"`
	Remedy  string `json:"remedy,omitempty"`
	Command string `json:"command,omitempty"`
	// Path is the submodule that is missing, or that lacks LFS files.
	Path string `json:"path,omitempty"`
}

// The codes of the warnings in Contents.Missing.
const (
	SubmoduleMissing = "submodule_missing"
	LFSMissing       = "lfs_missing"
	// SubmoduleRefused is about submodules that no credential would bring.
	SubmoduleRefused = "submodule_refused"
)

// IsMissing reports whether the warning is about a part of the checkout.
func (w Warning) IsMissing() bool {
	return w.Code == SubmoduleMissing || w.Code == LFSMissing || w.Code == SubmoduleRefused
}
