package box

// Runtime is how a sandbox's container runs. It is stored, so it holds no value from the host's
// environment: those stay as ${localEnv:NAME} until a process starts.
type Runtime struct {
	// Image is the image's id, and ImageTag the name that keeps it.
	Image    string `json:"image"`
	ImageTag string `json:"image_tag"`
	// Inherited names the places that a fork's image has changed from its source's.
	Inherited []string `json:"inherited,omitempty"`
	// Config is the path of the devcontainer.json in use, if any.
	Config string `json:"config,omitempty"`

	// ContainerUser runs the container's first process, and User everything that Pinbox starts.
	ContainerUser string `json:"container_user"`
	User          string `json:"user"`
	Owner         Owner  `json:"owner"`
	Home          string `json:"home"`
	Shell         string `json:"shell"`

	// ContainerEnv and ExecEnv are NAME=value lists.
	ContainerEnv []string `json:"container_env,omitempty"`
	ExecEnv      []string `json:"exec_env,omitempty"`
	// HostEnv names the host's variables that the user lets these and the commands below read.
	HostEnv []string `json:"host_env,omitempty"`
	// Entrypoints are shell commands run at each start. Command then takes the place of idling.
	Entrypoints []string `json:"entrypoints,omitempty"`
	Command     []string `json:"command,omitempty"`
	Ports       []int    `json:"ports,omitempty"`
	Stages      []Stage  `json:"stages,omitempty"`

	Access HostAccess `json:"access,omitzero"`
	// Granted and Withheld are the repository's requests of the host, in words, for the receipt.
	Granted  []string `json:"granted,omitempty"`
	Withheld []string `json:"withheld,omitempty"`
}

// HostAccess is what the user has approved for a container beyond the defaults.
type HostAccess struct {
	Privileged  bool     `json:"privileged,omitempty"`
	CapAdd      []string `json:"cap_add,omitempty"`
	SecurityOpt []string `json:"security_opt,omitempty"`
	Mounts      []Mount  `json:"mounts,omitempty"`
	// RunArgs are `docker run` flags.
	RunArgs []string `json:"run_args,omitempty"`
}

// Mount is a volume, bind mount or tmpfs in a container.
type Mount struct {
	// Type is "volume" (also when empty), "bind" or "tmpfs".
	Type     string `json:"type,omitempty"`
	Source   string `json:"source,omitempty"`
	Target   string `json:"target"`
	ReadOnly bool   `json:"read_only,omitempty"`
	// Seed fills an empty volume with what the image has at Target, and gives it that owner.
	Seed bool `json:"seed,omitempty"`
	// Private makes Source the name of a volume that belongs to this sandbox and is deleted with it.
	Private bool `json:"private,omitempty"`
}

// Occasion says when a stage runs.
type Occasion string

// The occasions.
const (
	OnCreate Occasion = "create"
	OnStart  Occasion = "start"
	OnAttach Occasion = "attach"
)

// Stage is one set-up step in a ready sandbox. Its commands run side by side.
type Stage struct {
	Name     string     `json:"name"`
	When     Occasion   `json:"when"`
	Commands [][]string `json:"commands"`
}

// Shell is what is needed to start a process in a running sandbox. It is never stored or sent to
// the UI, because Env holds the env file's values.
type Shell struct {
	Container string
	User      string
	Home      string
	// Program is the user's login shell.
	Program string
	Env     []string `json:"-"`
	// HostEnv is the runtime's.
	HostEnv []string
}
