package box

// Plan is what a profile, a workflow and the options grant to one sandbox. It names files in the
// config folder and never holds their contents.
type Plan struct {
	Profile  string `json:"profile,omitempty"`
	Workflow string `json:"workflow"`
	// Base is the branch that pull requests go to, if the profile names one.
	Base string `json:"base,omitempty"`

	EnvFile string `json:"env_file,omitempty"`
	Hook    string `json:"hook,omitempty"`
	// HookNeedsApproval says that the hook would run over a stranger's files.
	HookNeedsApproval bool `json:"hook_needs_approval,omitempty"`
	// WorkflowLayer and RepoLayer name the Dockerfile fragments of the image's tiers.
	WorkflowLayer string `json:"workflow_layer,omitempty"`
	RepoLayer     string `json:"repo_layer,omitempty"`
	// SetupCommand is the workflow's shell command, run once in the ready sandbox.
	SetupCommand string `json:"setup_command,omitempty"`
	// StartBranch says that work begins on a branch at the pin, named after the sandbox.
	StartBranch bool `json:"start_branch,omitempty"`
	// Finish is what a push does by default.
	Finish Finish `json:"finish,omitempty"`

	Devcontainer bool `json:"devcontainer,omitempty"`
	SkipLFS      bool `json:"skip_lfs,omitempty"`
	// AllowPrivilege says whether the workflow lets the user grant any privilege at all.
	AllowPrivilege bool    `json:"allow_privilege,omitempty"`
	DockerInDocker bool    `json:"docker_in_docker,omitempty"`
	NoNetwork      bool    `json:"no_network,omitempty"`
	CPUs           float64 `json:"cpus,omitempty"`
	MemoryBytes    int64   `json:"memory_bytes,omitempty"`
}

// CodeNoProfile is the code of the fault for an id that no profile has.
const CodeNoProfile = "profile_not_found"

// Finish is how a workflow's work ends.
type Finish string

// The ways to finish.
const (
	FinishPush        Finish = "push"
	FinishPullRequest Finish = "pull_request"
	// FinishPeerReview is a pull request that asks for reviewers.
	FinishPeerReview Finish = "peer_review"
)

// Layer is a Dockerfile fragment, read when an image is needed.
type Layer struct {
	// Name is what an error calls it, such as "layers/node.Dockerfile".
	Name    string
	Content string
}

// HostCredential says which named secret a repository's checkouts use for one host.
type HostCredential struct {
	Host   string `json:"host"`
	Secret string `json:"secret"`
	// User defaults to x-access-token.
	User string `json:"user,omitempty"`
}
