// Package engine starts private container engines for the lab. Each has its
// own folder and network namespace, so the machine's Docker and networking
// stay untouched. Starting one needs Linux and root.
package engine

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// stateRoot is on disk where /tmp may be in memory, and short enough for socket paths.
const stateRoot = "/var/tmp"

// HostPrefix starts every address that a lab's namespace answers for. The
// range is reserved for benchmarks, so it names no real machine.
const HostPrefix = "198.18."

// EnvLab is set for a command that runs in a lab, to the lab's folder.
const EnvLab = "PINBOX_LAB"

// LabDir is the folder of the lab that this process runs in, or empty.
var LabDir = os.Getenv(EnvLab)

// Engine is a private engine. All of its state is in Dir, so that one process
// can start it and another use or remove it.
type Engine struct{ Dir string }

// Host is the engine's address, as DOCKER_HOST takes it.
func (e *Engine) Host() string { return "unix://" + e.path("docker.sock") }

// Docker runs the docker CLI on the engine.
func (e *Engine) Docker(args ...string) (string, error) {
	return output(append([]string{"docker", "--host", e.Host()}, args...)...)
}

// Command prepares a command that runs in the engine's namespace and talks to it.
func (e *Engine) Command(argv ...string) *exec.Cmd {
	argv = e.enter(argv...)
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Env = append(os.Environ(), "DOCKER_HOST="+e.Host(), "DOCKER_CONTEXT=", "PINBOX_BASE_IMAGE="+ParentImage, EnvLab+"="+e.Dir)
	return cmd
}

// Running reports whether the daemon answers.
func (e *Engine) Running() bool {
	_, err := e.Docker("version")
	return err == nil
}

// Start starts the daemon, also after Stop, and waits until it answers.
func (e *Engine) Start() error {
	log, err := os.OpenFile(e.path("daemon.log"), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	defer log.Close()
	// A session of its own keeps Ctrl+C from the daemon, and its mounts end with its mount namespace.
	argv := e.enter(append([]string{"setsid", "unshare", "--mount", "--propagation", "slave"}, e.daemonCommand()...)...)
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Env = []string{"PATH=" + os.Getenv("PATH") + ":/usr/sbin:/sbin", "HOME=" + e.Dir, "TMPDIR=" + e.Dir,
		"CONTAINERS_CONF=" + e.path(podmanConfig), "CONTAINERS_REGISTRIES_CONF=" + e.path(podmanRegistries)}
	cmd.Stdout, cmd.Stderr = log, log
	if err := cmd.Start(); err != nil {
		return err
	}
	go cmd.Wait() //nolint:errcheck // Only reaps the process; the log says why it ended.
	if err := os.WriteFile(e.path("daemon.pid"), []byte(strconv.Itoa(cmd.Process.Pid)), 0o600); err != nil {
		return err
	}
	if !Eventually(2*time.Minute, func() bool { return e.Running() || e.daemon() == nil }) || !e.Running() {
		text, _ := os.ReadFile(log.Name())
		return fmt.Errorf("the lab's engine did not start:\n%s", text)
	}
	return nil
}

// Stop ends the daemon. Docker's containers stop with it, and all data stays.
func (e *Engine) Stop() error {
	process := e.daemon()
	if process == nil {
		return nil
	}
	if err := process.Signal(syscall.SIGTERM); err != nil {
		return err
	}
	if !Eventually(time.Minute, func() bool { return e.daemon() == nil }) {
		return fmt.Errorf("the engine in %s (process %d) did not stop", e.Dir, process.Pid)
	}
	return nil
}

// daemon returns the daemon's process, or nil when it has ended.
func (e *Engine) daemon() *os.Process {
	text, _ := os.ReadFile(e.path("daemon.pid"))
	pid, err := strconv.Atoi(string(text))
	if err != nil {
		return nil
	}
	// The id may since have gone to another process. The command line is empty during exec and in a zombie.
	argv, err := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid))
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	if err != nil || strings.Contains(string(status), "zombie") || len(argv) > 0 && !strings.Contains(string(argv), e.Dir) {
		return nil
	}
	process, _ := os.FindProcess(pid)
	return process
}

// Remove stops the engine and deletes all that it had.
func (e *Engine) Remove() error {
	if ids, err := e.Docker("ps", "--quiet"); err == nil && ids != "" {
		// Quicker than the grace period that a stopping daemon gives them.
		_, _ = e.Docker(append([]string{"rm", "--force"}, strings.Fields(ids)...)...)
	}
	if err := e.Stop(); err != nil {
		return err
	}
	for _, mount := range []string{"netns", "data"} {
		_, _ = output("umount", "--lazy", e.path(mount)) // It may not be mounted.
	}
	return os.RemoveAll(e.Dir)
}

func (e *Engine) enter(argv ...string) []string {
	return append([]string{"nsenter", "--net=" + e.path("netns")}, argv...)
}

func (e *Engine) path(name string) string { return filepath.Join(e.Dir, name) }
