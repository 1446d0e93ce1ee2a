package devcontainer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"pinbox/backend/box"
	"pinbox/backend/devcontainer/features"
	"pinbox/backend/docker"
	"pinbox/backend/fault"
	"pinbox/backend/image"
	"pinbox/backend/plain"
	"pinbox/backend/stdx"
	"pinbox/backend/store"
)

const remedy = "Mend the config, or create the sandbox with --no-devcontainer."

// Job is the making of one sandbox's toolchain.
type Job struct {
	Engine  *docker.Engine
	Images  *image.Builder
	Store   *store.Store
	Sandbox box.Sandbox
	Base    image.Image
	Report  box.Reporter
	// Helper describes a container that has the workspace, read-only.
	Helper func(context.Context) (docker.Spec, error)
	// RunOnHost runs an approved initializeCommand.
	RunOnHost func(context.Context, Command) error
}

// Toolchain is a repository's own image, and what its config says about running it.
type Toolchain struct {
	Image image.Image
	// User runs everything that Pinbox starts.
	User string

	job     Job
	files   *workspace
	gate    *gate
	path    string
	config  Config
	folders folders
	// parent is the config's image before Features and Pinbox's files.
	parent image.Image
	// label and added are the metadata of the parent and of the Features.
	label, added []Metadata
	account      account
	// ignored are the parts of the config that Pinbox cannot honour.
	ignored []string
	// lent are the values of the host's variables that a build gets.
	lent   []string
	budget budget
	// fetchedBytes is the size of the counted Features, of which archives are the ones at hand.
	fetchedBytes int64
	counted      []string
	archives     []*features.Archive
}

// unusableError is why a config cannot be used. The sandbox then opens on the base image.
type unusableError string

func (e unusableError) Error() string { return string(e) }

func unusable(format string, args ...any) error { return unusableError(fmt.Sprintf(format, args...)) }

// Prepare builds the toolchain that the sandbox's workspace describes. It returns nil, with a
// warning, if the sandbox should use the base image after all.
func Prepare(ctx context.Context, job Job) (*Toolchain, error) {
	sandbox := job.Sandbox
	t := &Toolchain{job: job, files: &workspace{
		reader: reader{engine: job.Engine, helper: job.Helper}, memos: store.Of[[]memo](job.Store, "devcontainer_reads"), repo: sandbox.Pin.Repo.Key(),
	}}
	t.gate = &gate{sandbox: sandbox, stored: Approvals(job.Store), ask: job.Report.Ask}
	var snapshot, configDigest string
	if isPristine(sandbox) && sandbox.Hook == nil {
		snapshot, configDigest = sandbox.Workspace.Snapshot, sandbox.Workspace.Contents.ConfigDigest
	}
	if err := t.files.load(snapshot, configDigest); err != nil {
		return nil, err
	}
	defer t.files.save()
	defer t.files.close()
	defer t.closeArchives()

	err := t.readConfig(ctx)
	if err == nil && t.path != "" {
		err = t.build(ctx)
	}
	if why, ok := errors.AsType[unusableError](err); ok {
		t.warn("devcontainer_unused", fmt.Sprintf("%s is not used, because %s.", t.path, why), "The sandbox runs on Pinbox's base image.")
		t.warnOfGaps()
		return nil, nil
	}
	if err != nil || t.path == "" {
		return nil, err
	}
	t.warnOfGaps()
	return t, nil
}

func (t *Toolchain) readConfig(ctx context.Context) error {
	found, err := t.files.configs(ctx)
	if err != nil {
		return err
	}
	if t.path, err = t.choose(ctx, found); t.path == "" {
		return err
	}
	t.job.Report.Note(plain.Line(t.path))
	content, err := t.files.file(ctx, t.path)
	if err != nil {
		return err
	}
	if t.config, err = Parse(content); err != nil {
		return unusable("of a fault at %v", err)
	}
	if t.config.Compose {
		return unusable("it needs Docker Compose, and a sandbox is one container")
	}
	if err := checkFolders(t.config.WorkspaceFolder, t.config.WorkspaceMount); err != nil {
		return err
	}
	t.folders = foldersOf(t.config, t.job.Sandbox.Pin.Repo.Name())
	return cmp.Or(checkFolders(t.folders.checkout, t.folders.workspace), t.checkLimits())
}

func noSuchConfig(name string, found []string) error {
	return fault.New(fault.NotFound, "devcontainer_not_found", fmt.Sprintf("The checkout has no dev container config %s.", quote(name)),
		"Name one that it has, or leave --devcontainer out.").WithDetails(stdx.Map(found, plain.Line)...)
}

func (t *Toolchain) choose(ctx context.Context, found []string) (string, error) {
	sandbox := t.job.Sandbox
	if name := sandbox.Options.Devcontainer; name != "" {
		clean := path.Clean(strings.ReplaceAll(name, `\`, "/"))
		for _, spelling := range []string{clean, clean + "/devcontainer.json", ".devcontainer/" + clean + "/devcontainer.json"} {
			if slices.Contains(found, spelling) {
				return spelling, nil
			}
		}
		return "", noSuchConfig(name, found)
	}
	if sandbox.Runtime != nil && slices.Contains(found, sandbox.Runtime.Config) {
		return sandbox.Runtime.Config, nil
	}
	if len(found) < 2 {
		return strings.Join(found, ""), nil
	}
	answer, err := t.job.Report.Ask(ctx, box.Question{Kind: "config", Title: "Which dev container should the sandbox use?", Items: found, Choose: true})
	if err != nil {
		return "", err
	}
	if slices.Contains(found, answer.Choice) {
		return answer.Choice, nil
	}
	t.warn("devcontainer_choice", fmt.Sprintf("The repository has %d dev container configs, and %s is in use.", len(found), found[0]),
		"For another, create the sandbox with --devcontainer and one of: "+fmt.Sprintf("%.2000s", strings.Join(found[1:], ", "))+".")
	return found[0], nil
}

// build asks its questions as early and as seldom as it can: nobody should be asked after a long
// build what could have been asked before it.
func (t *Toolchain) build(ctx context.Context) error {
	t.readSource()
	t.wantedFeatures()
	t.initializeCommand()
	if len(t.gate.pending) > 0 {
		if err := t.settle(ctx); err != nil {
			return err
		}
	}
	t.compile(t.parent) // Any question from here on covers the config's other requests too.
	if command := t.initializeCommand(); command != nil {
		if err := t.job.RunOnHost(ctx, command); err != nil {
			return err
		}
	}
	added, err := t.resolveFeatures(ctx)
	if err != nil {
		return err
	}
	if err := t.checkLimits(); err != nil {
		return err
	}
	t.featureSteps(added, "", "")
	if t.parent, err = t.parentImage(ctx); err != nil {
		return err
	}
	if t.label, err = parseLabel(t.parent.Labels["devcontainer.metadata"]); err != nil {
		t.ignore("the image's devcontainer.metadata label, which has a fault at " + err.Error())
	}
	if err := t.settle(ctx); err != nil {
		return err
	}
	if err := t.finish(ctx, added); err != nil {
		return err
	}
	t.compile(t.Image) // Features may have set variables that the config repeats.
	return t.checkLimits()
}

// settle decides all the requests that the config, its Features and its image are known to make.
func (t *Toolchain) settle(ctx context.Context) error {
	t.compile(t.parent)
	if err := t.checkLimits(); err != nil {
		return err
	}
	return t.gate.settle(ctx)
}

// initializeCommand returns the command if it is approved. It is for a fresh checkout alone: no
// program on the host may run among files that a sandbox wrote.
func (t *Toolchain) initializeCommand() Command {
	if !isPristine(t.job.Sandbox) {
		return nil
	}
	here := t.folders
	here.checkout = "."
	var command Command
	for _, words := range t.config.InitializeCommand {
		words = stdx.Map(words, here.substitute)
		shown := words
		if len(words) == 3 && words[0] == shellProgram && words[1] == shellFlag {
			shown = []string{"sh", shellFlag, words[2]}
		}
		if t.gate.allows("Run on your machine, as you: " + quote(shown...) + " (initializeCommand)") {
			command = append(command, stdx.Map(stdx.Map(words, t.withID), fromHost))
		}
	}
	return command
}

func (t *Toolchain) log() io.Writer { return t.job.Report.Log }

func (t *Toolchain) ignore(what string) {
	switch {
	case slices.Contains(t.ignored, what):
	case len(t.ignored) < maxIgnored:
		t.ignored = append(t.ignored, what)
	case len(t.ignored) == maxIgnored:
		t.ignored = append(t.ignored, "and more")
	}
}

func (t *Toolchain) warnOfGaps() {
	if withheld := t.gate.withheld; len(withheld) > 0 {
		advice := "To grant them, rebuild the sandbox in a terminal or in the window, and approve."
		if t.gate.forbidden {
			advice = fmt.Sprintf("The %s workflow allows no privilege.", t.job.Sandbox.Plan.Workflow)
		}
		t.warn("devcontainer_withheld", "The dev container was not granted: "+strings.Join(withheld, "; ")+".", advice)
	}
	if len(t.ignored) > 0 {
		t.warn("devcontainer_ignored", "Pinbox passed over these parts of the dev container: "+strings.Join(t.ignored, "; ")+".", "")
	}
}

func (t *Toolchain) warn(code, message, remedy string) {
	t.job.Report.Warn(box.Warning{Code: code, Message: plain.Line(message), Remedy: plain.Line(remedy)})
}
