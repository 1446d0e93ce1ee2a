package driver

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"pinbox/backend/box"
	"pinbox/backend/devcontainer"
	"pinbox/backend/docker"
	"pinbox/backend/fault"
	"pinbox/backend/hostcmd"
	"pinbox/backend/hostnet"
)

const (
	roleSandbox = "sandbox"
	// maxProcesses stops a fork bomb, and is far above what a build needs.
	maxProcesses = 16384
	stopSeconds  = 10
	startTimeout = time.Minute
)

func (d *Driver) containerName(id string) string { return d.Docker.Name(id) }

// Running reports whether processes can be started in the sandbox.
func (d *Driver) Running(ctx context.Context, sandbox box.Sandbox) (bool, error) {
	container, _, err := d.Docker.Container(ctx, d.containerName(sandbox.ID))
	return container.Running, err
}

// Start starts the sandbox's container, creating it if it does not exist.
func (d *Driver) Start(ctx context.Context, sandbox box.Sandbox) (box.Launch, error) {
	// The engine may still be carrying out the last request of a process that was killed.
	for deadline := time.Now().Add(engineSettlesWithin); ; time.Sleep(retryPause) {
		launch, err := d.start(ctx, sandbox)
		if fault.Code(err) != docker.CodeConflict || time.Now().After(deadline) {
			return launch, err
		}
	}
}

func (d *Driver) start(ctx context.Context, sandbox box.Sandbox) (box.Launch, error) {
	name := d.containerName(sandbox.ID)
	container, exists, err := d.Docker.Container(ctx, name)
	if err != nil || container.Running {
		return box.Launch{WasRunning: true}, err
	}
	if container.Paused {
		return box.Launch{WasRunning: true}, d.Docker.Unpause(ctx, name)
	}
	network := docker.NoNetwork
	if !sandbox.Plan.NoNetwork {
		if network, err = d.Network(ctx, sandbox.ID); err != nil {
			return box.Launch{}, err
		}
	}
	launch := box.Launch{NewContainer: !exists}
	if !exists {
		if launch.NewHome, err = d.createContainer(ctx, sandbox, network); err != nil {
			return launch, err
		}
	}
	launch.Head, err = d.boot(ctx, name)
	if fault.Code(err) == docker.CodeNotFound && exists && network != docker.NoNetwork && d.Docker.Reconnect(ctx, name, network) == nil {
		launch.Head, err = d.boot(ctx, name)
	}
	return launch, err
}

func (d *Driver) createContainer(ctx context.Context, sandbox box.Sandbox, network string) (newHome bool, err error) {
	runtime := sandbox.Runtime
	if _, exists, err := d.Docker.Image(ctx, runtime.Image); err != nil {
		return false, err
	} else if !exists {
		return false, fault.New(fault.NotFound, box.CodeImageGone, "The sandbox's image was removed outside Pinbox.", "Try again.")
	}
	gitConfig := make(chan string, 1)
	go func() { gitConfig <- identityConfig(hostcmd.GitIdentity(ctx)) }()
	volumes, err := d.volumesOf(ctx, sandbox)
	if err != nil {
		return false, err
	}
	mounts, err := d.Cache.Mounts(ctx, sandbox, false)
	if err != nil {
		return false, err
	}
	own, err := d.createOwnVolumes(ctx, sandbox)
	if err != nil {
		return false, err
	}
	access := devcontainer.ExpandAccess(runtime.Access)
	access.Privileged = access.Privileged || sandbox.Plan.DockerInDocker
	access.Mounts = slices.DeleteFunc(slices.Clone(access.Mounts), func(m box.Mount) bool { return m.Private })
	entrypoints := strings.Join(devcontainer.Expand(runtime.Entrypoints, runtime.HostEnv), "\n")
	_, err = d.Docker.CreateContainer(ctx, docker.Spec{
		Name: d.containerName(sandbox.ID), Hostname: strings.NewReplacer("_", "-", ".", "-").Replace(sandbox.Name), Image: runtime.Image,
		Labels:  map[string]string{docker.LabelRole: roleSandbox, docker.LabelSandbox: sandbox.ID, "pinbox.name": sandbox.Name},
		Command: append([]string{"/bin/sh", "/.pinbox/start", <-gitConfig, entrypoints}, runtime.Command...),
		User:    runtime.ContainerUser, Dir: box.WorkspaceDir, Env: devcontainer.Expand(runtime.ContainerEnv, runtime.HostEnv),
		Mounts: append(mounts, own...), Network: network, Init: true, Access: access,
		// Raw sockets would let one sandbox pose as the gateway to the others.
		CapDrop: []string{"NET_RAW"},
		CPUs:    sandbox.Plan.CPUs, MemoryBytes: sandbox.Plan.MemoryBytes, PidsLimit: maxProcesses,
	})
	_, hadHome := volumes[d.homeVolume(sandbox.ID)]
	return !hadHome, err
}

func identityConfig(name, email string) string {
	quote := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", " ")
	config := "[user]"
	for _, setting := range [][2]string{{"name", name}, {"email", email}} {
		if setting[1] != "" {
			config += fmt.Sprintf("\n\t%s = \"%s\"", setting[0], quote.Replace(setting[1]))
		}
	}
	return config
}

// boot starts a container and waits for its first line, which says that it is ready and what HEAD is.
func (d *Driver) boot(ctx context.Context, name string) (head string, err error) {
	limited, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	output, err := d.Docker.Start(limited, name)
	if err != nil {
		return "", err
	}
	defer output.Close()
	var said []string
	for lines := bufio.NewScanner(io.LimitReader(output, 8<<10)); lines.Scan(); {
		if head, ok := strings.CutPrefix(lines.Text(), "pinbox-head "); ok {
			return head, nil
		}
		said = append(said, lines.Text())
	}
	if ctx.Err() != nil {
		return "", ctx.Err()
	}
	return "", fault.New(fault.Failed, "start_failed", "The sandbox's container did not come up.",
		"Check that Docker is running, and that the image has a /bin/sh for this machine's processor.").WithDetails(said...)
}

// Stop stops the sandbox's container.
func (d *Driver) Stop(ctx context.Context, sandbox box.Sandbox) error {
	return d.Docker.StopContainer(ctx, d.containerName(sandbox.ID), stopSeconds)
}

// Freeze pauses the sandbox's container, if it runs, until thaw is called. After a crash in between,
// Start thaws it.
func (d *Driver) Freeze(ctx context.Context, sandbox box.Sandbox) (thaw func()) {
	name := d.containerName(sandbox.ID)
	if d.Docker.Pause(context.WithoutCancel(ctx), name) != nil {
		return func() {}
	}
	return func() {
		ctx, cancel := docker.Cleanup(ctx)
		defer cancel()
		_ = d.Docker.Unpause(ctx, name)
	}
}

// RemoveContainer removes the sandbox's container and leaves its volumes.
func (d *Driver) RemoveContainer(ctx context.Context, id string) error {
	return d.Docker.RemoveContainer(ctx, d.containerName(id))
}

// Shell says how to start a process in the sandbox. Of two values for a name, env's wins.
func (d *Driver) Shell(sandbox box.Sandbox, env []string) box.Shell {
	runtime := sandbox.Runtime
	all := []string{"PINBOX_SANDBOX=" + sandbox.Name}
	if proxy := hostnet.ContainerProxy(); !sandbox.Plan.NoNetwork && !proxy.OnLoopback() {
		all = append(all, proxy.Env()...)
	}
	return box.Shell{
		Container: d.containerName(sandbox.ID), User: runtime.User, Home: runtime.Home, Program: runtime.Shell,
		Env: lastOfEach(slices.Concat(all, devcontainer.Expand(runtime.ExecEnv, runtime.HostEnv), env)), HostEnv: runtime.HostEnv,
	}
}

func lastOfEach(env []string) []string {
	var kept []string
	position := map[string]int{}
	for _, entry := range env {
		name, _, _ := strings.Cut(entry, "=")
		if i, seen := position[name]; seen {
			kept[i] = entry
		} else {
			position[name] = len(kept)
			kept = append(kept, entry)
		}
	}
	return kept
}

// Exec runs a command in the workspace and returns its exit code.
func (d *Driver) Exec(ctx context.Context, shell box.Shell, command []string, output io.Writer) (int, error) {
	return d.Docker.Exec(ctx, shell.Container, docker.Process{
		Command: devcontainer.Expand(command, shell.HostEnv), Env: shell.Env, User: shell.User, Dir: box.WorkspaceDir,
		Streams: docker.Streams{Stdout: output, Stderr: output},
	})
}
