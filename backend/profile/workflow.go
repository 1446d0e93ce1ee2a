package profile

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"pinbox/backend/box"
	"pinbox/backend/fault"
)

// The built-in workflows.
const (
	Spike        = "spike"
	Review       = "review"
	SelfReviewed = "github-self-reviewed"
	PeerReviewed = "github-peer-reviewed"
)

const (
	workflowSuffix = ".toml"
	codeNoWorkflow = "workflow_not_found"
)

// Workflow is a way of working: what a sandbox is given, and how its work is finished.
type Workflow struct {
	Name        string `json:"name" toml:"-"`
	BuiltIn     bool   `json:"built_in" toml:"-"`
	Description string `json:"description" toml:"description"`
	// OptIn offers the workflow only where a profile enables it.
	OptIn          bool       `json:"opt_in" toml:"opt_in"`
	ImageLayerFile string     `json:"image_layer_file" toml:"image_layer_file"`
	SetupCommand   string     `json:"setup_command" toml:"setup_command"`
	AllowSecrets   bool       `json:"allow_secrets" toml:"allow_secrets"`
	AllowPrivilege bool       `json:"allow_privilege" toml:"allow_privilege"`
	AllowNetwork   bool       `json:"allow_network" toml:"allow_network"`
	StartBranch    bool       `json:"start_branch" toml:"start_branch"`
	Finish         box.Finish `json:"finish" toml:"finish"`
}

var builtIn = []Workflow{
	{
		Name: Spike, Description: "Try things out, and push a branch if they work.",
		AllowSecrets: true, AllowPrivilege: true, AllowNetwork: true, Finish: box.FinishPush,
	},
	{
		Name: Review, Description: "Read and run somebody else's code, with no env file and no privilege.",
		AllowNetwork: true, Finish: box.FinishPush,
	},
	{
		Name: SelfReviewed, Description: "Work on a new branch, and finish with a pull request that you review.", OptIn: true,
		AllowSecrets: true, AllowPrivilege: true, AllowNetwork: true, StartBranch: true, Finish: box.FinishPullRequest,
	},
	{
		Name: PeerReviewed, Description: "Work on a new branch, and finish with a pull request that asks for reviewers.", OptIn: true,
		AllowSecrets: true, AllowPrivilege: true, AllowNetwork: true, StartBranch: true, Finish: box.FinishPeerReview,
	},
}

// Workflow returns one workflow. A file named after a built-in one changes the keys that it sets.
func (r *Registry) Workflow(name string) (Workflow, error) {
	w := Workflow{Name: foldID(name), AllowNetwork: true, Finish: box.FinishPush}
	if at := slices.IndexFunc(builtIn, func(b Workflow) bool { return b.Name == w.Name }); at >= 0 {
		w = builtIn[at]
		w.BuiltIn = true
	}
	for _, file := range r.Files.names(Workflows) {
		if workflowName(file) == w.Name && w.Name != "" {
			return r.readWorkflow(file, w)
		}
	}
	if !w.BuiltIn {
		return w, fault.New(fault.Invalid, codeNoWorkflow, fmt.Sprintf("There is no workflow named %q.", name),
			fmt.Sprintf("Use one of %s, or add a %s file to %s.", strings.Join(r.workflowNames(), ", "), workflowSuffix, r.Files.Dir(Workflows)))
	}
	return w, nil
}

func (r *Registry) readWorkflow(file string, w Workflow) (Workflow, error) {
	text, err := r.Files.Text(Workflows, file)
	if err != nil {
		return w, err
	}
	broken := func(problem string) error {
		return invalid("workflow", fmt.Sprintf("%s %s.", Workflows.Label(file), problem), fmt.Sprintf("Mend the file in %s.", r.Files.Dir(Workflows)))
	}
	keys, err := toml.Decode(text, &w)
	if syntax, ok := errors.AsType[toml.ParseError](err); ok {
		return w, broken(fmt.Sprintf("has a mistake on line %d: %s", syntax.Position.Line, syntax.Message))
	}
	if err != nil {
		return w, broken("has a mistake: " + strings.TrimPrefix(err.Error(), "toml: "))
	}
	// A misspelt allow_network = false must not leave the network on.
	if unknown := keys.Undecoded(); len(unknown) > 0 {
		return w, broken(fmt.Sprintf("has the unknown key %q", unknown[0]))
	}
	if !slices.Contains([]box.Finish{box.FinishPush, box.FinishPullRequest, box.FinishPeerReview}, w.Finish) {
		return w, broken(fmt.Sprintf("sets finish to %q, which is not push, pull_request or peer_review", w.Finish))
	}
	return w, nil
}

// workflowNames lists the built-in workflows and then the user's.
func (r *Registry) workflowNames() []string {
	var names []string
	for _, w := range builtIn {
		names = append(names, w.Name)
	}
	for _, file := range r.Files.names(Workflows) {
		if name := workflowName(file); name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// workflowName is empty for a file that is no workflow.
func workflowName(file string) string {
	if name, ok := strings.CutSuffix(foldID(file), workflowSuffix); ok && !strings.HasPrefix(name, ".") {
		return name
	}
	return ""
}
