package devcontainer

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"pinbox/backend/box"
	"pinbox/backend/image"
	"pinbox/backend/stdx"
)

// lifecycle is the specification's order of commands.
var lifecycle = [...]struct {
	name string
	when box.Occasion
}{
	{"onCreateCommand", box.OnCreate}, {"updateContentCommand", box.OnCreate}, {"postCreateCommand", box.OnCreate},
	{"postStartCommand", box.OnStart}, {"postAttachCommand", box.OnAttach},
}

// probeFlags are what the user's shell is given for each userEnvProbe.
var probeFlags = map[string]string{"none": "-c", "loginShell": "-lc", "interactiveShell": "-ic", "loginInteractiveShell": "-lic"}

func (t *Toolchain) entries() []Metadata {
	return slices.Concat(t.label, t.added, []Metadata{t.config.Metadata})
}

// compile merges the image's label, the Features and the config, in that order, into how to run an
// image. It leaves out whatever the gate has not granted.
func (t *Toolchain) compile(from image.Image) box.Runtime {
	merged := Metadata{ContainerEnv: Env{}, RemoteEnv: Env{}, OverrideCommand: new(true)}
	var runtime box.Runtime
	t.budget.added = 0 // The same variables are counted again.
	// A variable is expanded when a process starts, and only if its name is listed here.
	later := func(text string) string {
		return t.gated(t.withID(text), func(v variable) string {
			runtime.HostEnv = append(runtime.HostEnv, v.Name)
			return v.Text
		})
	}
	for _, entry := range t.entries() {
		maps.Copy(merged.ContainerEnv, entry.ContainerEnv)
		maps.Copy(merged.RemoteEnv, entry.RemoteEnv)
		merged.ContainerUser, merged.RemoteUser = cmp.Or(entry.ContainerUser, merged.ContainerUser), cmp.Or(entry.RemoteUser, merged.RemoteUser)
		merged.UserEnvProbe, merged.OverrideCommand = cmp.Or(entry.UserEnvProbe, merged.UserEnvProbe), cmp.Or(entry.OverrideCommand, merged.OverrideCommand)
		runtime.Ports = append(runtime.Ports, entry.Ports...)
		if entry.Entrypoint != "" {
			runtime.Entrypoints = append(runtime.Entrypoints, later(entry.Entrypoint))
		}
	}
	runtime.ContainerUser = cmp.Or(t.forBuild(merged.ContainerUser), t.parent.User, "root")
	runtime.User = cmp.Or(t.forBuild(merged.RemoteUser), runtime.ContainerUser)
	if !*merged.OverrideCommand {
		runtime.Command = t.parent.Command
	}
	ofImage := envMap(from.Env)
	runtime.ContainerEnv = settings(merged.ContainerEnv, func(text string) string { return t.inContainer(later(text), ofImage) })
	env := envMap(from.Env, runtime.ContainerEnv)
	inSandbox := func(text string) string { return t.inContainer(later(text), env) }
	runtime.ExecEnv = settings(merged.RemoteEnv, inSandbox)
	runtime.Stages = t.stages(cmp.Or(probeFlags[merged.UserEnvProbe], "-lic"), inSandbox)
	runtime.Access = t.access()
	runtime.Ports = slices.Compact(slices.Sorted(slices.Values(runtime.Ports)))
	runtime.HostEnv = slices.Compact(slices.Sorted(slices.Values(runtime.HostEnv)))
	return runtime
}

func (t *Toolchain) stages(probe string, expand func(string) string) []box.Stage {
	wrapper := []string{"/bin/sh", "/.pinbox/stage", t.folders.resolve(t.folders.workspace), t.account.Shell, probe}
	var stages []box.Stage
	for i, step := range lifecycle {
		for _, entry := range t.entries() {
			stage := box.Stage{Name: step.name + from(entry.Origin), When: step.when}
			for _, words := range entry.Commands[i] {
				stage.Commands = append(stage.Commands, slices.Concat(wrapper, stdx.Map(words, expand)))
			}
			if len(stage.Commands) > 0 {
				stages = append(stages, stage)
			}
		}
	}
	return stages
}

func from(origin string) string {
	if origin == "" {
		return ""
	}
	return " (from " + origin + ")"
}

// gated replaces folders' variables, and the host's: with their defaults, or if approved by granted.
func (t *Toolchain) gated(text string, granted func(variable) string) string {
	if expanded := t.folders.substitute(text); expanded != text {
		text = t.budget.grant(expanded)
	}
	return substitute(text, func(v variable) string {
		switch {
		case !v.isHostEnv():
			return v.Text
		case t.gate.allows("Read your environment variable " + quote(v.Name)):
			return granted(v)
		}
		return v.Default
	})
}

// forBuild replaces the variables of a text that shapes the image.
func (t *Toolchain) forBuild(text string) string {
	return t.gated(text, func(v variable) string { return t.lend(v.Text) })
}

// lend is fromHost for a build, whose log must not show the values.
func (t *Toolchain) lend(text string) string {
	return substitute(text, func(v variable) string {
		value := fromHost(v.Text)
		if v.isHostEnv() && value != v.Default && !slices.Contains(t.lent, value) {
			t.lent = append(t.lent, value)
		}
		return value
	})
}

const idVariable = "${devcontainerId}"

func (t *Toolchain) withID(text string) string {
	return strings.ReplaceAll(text, idVariable, t.job.Sandbox.ID)
}

func (t *Toolchain) inContainer(text string, env map[string]string) string {
	return substitute(text, func(v variable) string {
		if v.Kind != "containerEnv" {
			return v.Text
		}
		if value, set := env[v.Name]; set && len(value) <= maxValueBytes {
			return t.budget.grant(value)
		}
		return v.Default
	})
}

var envName = regexp.MustCompile(`^[\w.:/-]+$`)

// settings returns variables as a sorted NAME=value list.
func settings(env Env, expand func(string) string) []string {
	var list []string
	for _, name := range slices.Sorted(maps.Keys(env)) {
		if env[name] != nil && envName.MatchString(name) {
			list = append(list, name+"="+expand(string(*env[name])))
		}
	}
	return list
}

func envMap(lists ...[]string) map[string]string {
	env := map[string]string{}
	for _, setting := range slices.Concat(lists...) {
		name, value, _ := strings.Cut(setting, "=")
		env[name] = value
	}
	return env
}
