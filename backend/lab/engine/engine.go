// Package engine starts private container engines for the lab. Each has its
// own folder and network namespace, so the machine's Docker and networking
// stay untouched. Starting one needs Linux and root.
package engine

import (
	"errors"
	"fmt"
	"io"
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

// EnvLab is set for a command that runs in a lab, to the engine's folder.
const EnvLab = "PINBOX_LAB"

// Engine is a private engine. All of its state is in Dir, so that one process
// can start it and another use or remove it.
type Engine struct{ Dir string }

// StartLab starts Docker in a new namespace with no route out, where any
// address under HostPrefix can be listened on. An empty dir picks a new one.
func StartLab(dir string, progress io.Writer) (*Engine, error) {
	e, err := create(dir)
	if err != nil {
		return nil, err
	}
	_, err = output(e.enter("ip", "address", "add", HostPrefix+"0.1/16", "dev", "lo")...)
	if err == nil {
		err = e.boot(progress)
	}
	if err != nil {
		return nil, errors.Join(err, e.Remove())
	}
	return e, nil
}

func create(dir string) (e *Engine, err error) {
	if dir == "" {
		dir, err = os.MkdirTemp(stateRoot, "pinbox-lab-")
	} else {
		err = os.Mkdir(dir, 0o700)
	}
	if err != nil {
		return nil, err
	}
	e = &Engine{Dir: dir}
	if err = os.WriteFile(e.path("netns"), nil, 0o600); err == nil {
		_, err = output("unshare", "--net="+e.path("netns"), "ip", "link", "set", "lo", "up")
	}
	if err != nil {
		return nil, errors.Join(err, e.Remove())
	}
	return e, nil
}

// boot starts the daemon for the first time and gives it the parent image.
func (e *Engine) boot(progress io.Writer) error {
	archive, err := parentArchive(progress)
	if err != nil {
		return err
	}
	if err := e.Start(); err != nil {
		return err
	}
	_, err = e.Docker("import", "--change", `CMD ["bash"]`, archive, ParentImage)
	return err
}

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
	daemon, err := e.dockerd()
	if err != nil {
		return err
	}
	log, err := os.OpenFile(e.path("daemon.log"), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	defer log.Close()
	// A session of its own keeps Ctrl+C from the daemon, and its mounts end with its mount namespace.
	argv := e.enter(append([]string{"setsid", "unshare", "--mount", "--propagation", "slave"}, daemon...)...)
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Env = []string{"PATH=" + os.Getenv("PATH") + ":/usr/sbin:/sbin", "HOME=" + e.Dir}
	cmd.Stdout, cmd.Stderr = log, log
	if err := cmd.Start(); err != nil {
		return err
	}
	go cmd.Wait() //nolint:errcheck // Only reaps the process; the log says why it ended.
	if err := os.WriteFile(e.path("daemon.pid"), []byte(strconv.Itoa(cmd.Process.Pid)), 0o600); err != nil {
		return err
	}
	if !eventually(2*time.Minute, func() bool { return e.Running() || e.daemon() == nil }) || !e.Running() {
		text, _ := os.ReadFile(log.Name())
		return fmt.Errorf("the lab's engine did not start:\n%s", text)
	}
	return nil
}

func (e *Engine) dockerd() ([]string, error) {
	// The file also keeps the machine's daemon.json from being read.
	config := `{"default-address-pools": [{"base": "172.20.0.0/14", "size": 24}], "shutdown-timeout": 3}`
	name := filepath.Base(e.Dir)
	return []string{
		"dockerd", "--config-file", e.path("daemon.json"), "--host", e.Host(),
		"--data-root", e.path("data"), "--exec-root", e.path("run"), "--pidfile", e.path("dockerd.pid"),
		"--containerd-namespace", name, "--containerd-plugins-namespace", name + "-plugins",
	}, os.WriteFile(e.path("daemon.json"), []byte(config), 0o600)
}

// Stop ends the daemon, and its containers with it. Their data stays.
func (e *Engine) Stop() error {
	process := e.daemon()
	if process == nil {
		return nil
	}
	if err := process.Signal(syscall.SIGTERM); err != nil {
		return err
	}
	if !eventually(time.Minute, func() bool { return e.daemon() == nil }) {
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
	_, _ = output("umount", "--lazy", e.path("netns"), e.path("data")) // Either may not be mounted.
	return os.RemoveAll(e.Dir)
}

func (e *Engine) enter(argv ...string) []string {
	return append([]string{"nsenter", "--net=" + e.path("netns")}, argv...)
}

func (e *Engine) path(name string) string { return filepath.Join(e.Dir, name) }
