package profile

import (
	"fmt"
	"slices"

	"pinbox/backend/fault"
)

// Choice is a workflow as one profile sees it.
type Choice struct {
	Workflow
	Offered bool `json:"offered"`
	// Problem says why the workflow's file cannot be used.
	Problem *fault.Error `json:"problem,omitempty"`
}

// Offers reports whether the profile offers a workflow: disabled always wins, an opt-in one must be
// enabled, and the others are on.
func (p Profile) Offers(w Workflow) bool {
	return !slices.Contains(p.DisabledWorkflows, w.Name) && (!w.OptIn || slices.Contains(p.EnabledWorkflows, w.Name))
}

// Choices returns every workflow, marked with whether p offers it.
func (r *Registry) Choices(p Profile) []Choice {
	var choices []Choice
	for _, name := range r.workflowNames() {
		w, err := r.Workflow(name)
		choices = append(choices, Choice{Workflow: w, Offered: err == nil && p.Offers(w), Problem: fault.From(err)})
	}
	return choices
}

// DefaultWorkflow is the workflow of a sandbox for which none is chosen. Code that may be a
// stranger's gets review or nothing: falling back would hand it the env file.
func (r *Registry) DefaultWorkflow(p Profile, trusted bool) (Workflow, error) {
	usual := Review
	if trusted {
		usual = Spike
	}
	if w, err := r.Workflow(usual); err != nil || p.Offers(w) {
		return w, err
	}
	if trusted {
		for _, name := range slices.Concat(p.EnabledWorkflows, r.workflowNames()) {
			if w, err := r.Workflow(name); err == nil && p.Offers(w) {
				return w, nil
			}
		}
	}
	return Workflow{}, notOffered(p, usual)
}

func (r *Registry) chooseWorkflow(p Profile, name string, trusted bool) (Workflow, error) {
	if name == "" {
		return r.DefaultWorkflow(p, trusted)
	}
	w, err := r.Workflow(name)
	if err == nil && !p.Offers(w) {
		err = notOffered(p, w.Name)
	}
	return w, err
}

func notOffered(p Profile, name string) error {
	failure := fault.New(fault.Denied, "workflow_not_offered", fmt.Sprintf("The workflow %q is not enabled for this repository.", name),
		"Choose another with --workflow, or enable it in the repository's profile.")
	if p.ID == "" {
		return failure.WithCommand("pinbox repo add GIT_URL --enable-workflow " + name)
	}
	return failure.WithCommand(fmt.Sprintf("pinbox repo edit %s --enable-workflow %s", p.ID, name))
}
