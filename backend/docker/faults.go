package docker

import (
	"runtime"

	"pinbox/backend/fault"
)

// The codes of refusals that callers tell apart.
const (
	CodeNotFound = "docker_not_found"
	CodeConflict = "docker_conflict"
)

var (
	installCommands = map[string]string{
		"linux": "sudo apt-get install docker.io", "darwin": "brew install --cask docker", "windows": "winget install Docker.DockerDesktop",
	}
	startCommands = map[string]string{"linux": "sudo systemctl start docker", "darwin": "open -a Docker", "windows": "docker desktop start"}
)

// The ways in which an engine is unusable.
var (
	ErrMissing = fault.New(fault.Unavailable, "docker_missing", "Docker is not installed.",
		"Install Docker Engine, Docker Desktop, OrbStack, Colima or Podman, and start it.").WithCommand(installCommands[runtime.GOOS])
	ErrStopped = fault.New(fault.Unavailable, "docker_stopped", "Docker is not running.",
		"Start Docker and try again.").WithCommand(startCommands[runtime.GOOS])
	ErrDenied = fault.New(fault.Denied, "docker_denied", "You do not have permission to use Docker.",
		"Join the docker group, then log out and in again.").WithCommand(`sudo usermod -aG docker "$USER"`)
	ErrRemote = fault.New(fault.Unavailable, "docker_remote", "Docker points to a remote engine, and only a local one is trusted with your token.",
		"Unset DOCKER_HOST, or switch to a local context.").WithCommand("docker context use default")
	ErrDiskFull = fault.New(fault.Unavailable, "docker_disk_full", "Docker's disk is full.",
		"Free some space or give Docker more, then try again.").WithCommand("pinbox cache prune")

	errWindowsContainers = fault.New(fault.Unavailable, "docker_windows", "Docker is set to run Windows containers.",
		"Switch it to Linux containers.")
	errUnknownContext = fault.New(fault.Unavailable, "docker_context", "Docker's current context cannot be read.",
		"Choose a context that exists.").WithCommand("docker context ls")
)
