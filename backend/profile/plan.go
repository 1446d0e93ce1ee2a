package profile

import (
	"cmp"
	"strings"

	"pinbox/backend/box"
	"pinbox/backend/envfile"
	"pinbox/backend/settings"
	"pinbox/backend/source"
)

// Plan works out what a sandbox at pin is granted, and checks the files that it will need.
func (r *Registry) Plan(pin source.Pin, options box.Options) (box.Plan, error) {
	p, err := r.Applying(options.Profile, pin.Repo)
	if err != nil {
		return box.Plan{}, err
	}
	w, err := r.chooseWorkflow(p, options.Workflow, pin.Trusted())
	if err != nil {
		return box.Plan{}, err
	}
	defaults, err := settings.Load(r.db)
	if err != nil {
		return box.Plan{}, err
	}
	plan := box.Plan{
		Profile:           p.ID,
		Workflow:          w.Name,
		Base:              p.DefaultBase,
		Hook:              p.HookFile,
		HookNeedsApproval: p.HookFile != "" && (w.Name == Review || !pin.Trusted()),
		WorkflowLayer:     w.ImageLayerFile,
		RepoLayer:         p.ImageLayerFile,
		SetupCommand:      w.SetupCommand,
		StartBranch:       w.StartBranch,
		Finish:            w.Finish,
		Devcontainer:      !p.NoDevcontainer && !options.NoDevcontainer,
		SkipLFS:           p.SkipLFS,
		AllowPrivilege:    w.AllowPrivilege,
		DockerInDocker:    w.AllowPrivilege && p.Capabilities[DockerInDocker] == true,
		NoNetwork:         options.NoNetwork || !w.AllowNetwork,
		CPUs:              cmp.Or(p.CPUs, defaults.CPUs),
		MemoryBytes:       cmp.Or(p.MemoryBytes, defaults.MemoryBytes),
	}
	if w.AllowSecrets {
		plan.EnvFile = p.EnvFile
	}
	return plan, r.checkFiles(plan)
}

func (r *Registry) checkFiles(plan box.Plan) error {
	_, env := r.Env(plan)
	_, layers := r.Layers(plan)
	_, hook := r.Files.reference(Hooks, plan.Hook)
	return cmp.Or(env, layers, hook)
}

// Layers reads the plan's Dockerfile fragments, the workflow's first. Empty ones are dropped.
func (r *Registry) Layers(plan box.Plan) ([]box.Layer, error) {
	var layers []box.Layer
	for _, name := range []string{plan.WorkflowLayer, plan.RepoLayer} {
		if name == "" {
			continue
		}
		text, err := r.Files.Text(Layers, name)
		if err != nil {
			return nil, err
		}
		if hasInstruction(text) {
			layers = append(layers, box.Layer{Name: Layers.Label(name), Content: text})
		}
	}
	return layers, nil
}

func hasInstruction(fragment string) bool {
	for line := range strings.Lines(fragment) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			return true
		}
	}
	return false
}

// Env reads the plan's env file as it is now, as NAME=value.
func (r *Registry) Env(plan box.Plan) ([]string, error) {
	if plan.EnvFile == "" {
		return nil, nil
	}
	content, err := r.Files.Read(EnvFiles, plan.EnvFile)
	if err != nil {
		return nil, err
	}
	return envfile.Parse(EnvFiles.Label(plan.EnvFile), content)
}
