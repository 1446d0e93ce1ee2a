// Package relay lets the lab's hosts be reached on a user's own engine, where
// the lab has no addresses of its own: a container listens in their place.
package relay

import (
	"crypto/rand"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"strings"

	"github.com/hashicorp/yamux"
)

// Port is where the relay listens inside its container.
const Port = "3128"

// Read before a test changes them. `lab run` sets the two variables when it uses the user's engine.
var (
	image, address = os.Getenv(EnvImage), os.Getenv(EnvAddress)
	environment    = os.Environ()
)

const (
	// EnvImage names the image that has the relay command.
	EnvImage = "PINBOX_LAB_RELAY_IMAGE"
	// EnvAddress is an address of this machine that containers reach too.
	EnvAddress = "PINBOX_LAB_RELAY_ADDRESS"
)

// Needed reports whether this process runs in a lab on the user's engine.
func Needed() bool { return image != "" }

// Listen starts a relay container and returns its connections and its published "host:port".
// Closing the listener, or the end of this process, removes the container.
func Listen() (net.Listener, string, error) {
	name := "pinbox-lab-host-" + strings.ToLower(rand.Text()[:8])
	run := docker("run", "--rm", "--interactive", "--log-driver", "none", "--name", name, "--publish", address+"::"+Port, image, "/relay")
	stdin, err := run.StdinPipe()
	if err != nil {
		return nil, "", err
	}
	stdout, err := run.StdoutPipe()
	if err != nil {
		return nil, "", err
	}
	if err := run.Start(); err != nil {
		return nil, "", err
	}
	config := yamux.DefaultConfig()
	config.LogOutput, config.ConnectionWriteTimeout = io.Discard, config.KeepAliveInterval
	session, err := yamux.Server(&container{stdout, stdin, run}, config)
	if err != nil {
		return nil, "", err
	}
	var published []byte
	if _, err = session.Ping(); err == nil {
		published, err = docker("port", name, Port).Output()
	}
	if err != nil {
		session.Close()
		return nil, "", fmt.Errorf("the lab's container did not start: %w", err)
	}
	return session, strings.TrimSpace(string(published)), nil
}

func docker(args ...string) *exec.Cmd {
	cmd := exec.Command("docker", args...)
	cmd.Env, cmd.Stderr = environment, os.Stderr
	return cmd
}

type container struct {
	io.Reader
	io.WriteCloser
	run *exec.Cmd
}

func (c *container) Close() error {
	c.WriteCloser.Close()
	return c.run.Wait()
}

// Splice copies between two connections until either ends, and closes both.
func Splice(a, b io.ReadWriteCloser) {
	go func() {
		_, _ = io.Copy(a, b)
		a.Close()
	}()
	_, _ = io.Copy(b, a)
	b.Close()
}
