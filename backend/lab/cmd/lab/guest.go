package main

import (
	"archive/tar"
	"bytes"
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"strings"

	"pinbox/backend/lab"
	"pinbox/backend/lab/engine"
	"pinbox/backend/lab/relay"
)

// runAsGuest runs a command in a lab on the user's own engine. It adds images
// under names of its own, removes them afterwards, and touches nothing else.
func runAsGuest(argv []string, signals <-chan os.Signal) error {
	fmt.Fprintln(os.Stderr, "lab: using your Docker engine, with the git host in a container (a private engine needs Linux and root)")
	host, err := docker(nil, "context", "inspect", "--format", "{{.Endpoints.docker.Host}}")
	if err != nil {
		return err
	}
	if !strings.HasPrefix(host, "unix://") {
		return fmt.Errorf("the lab needs an engine on a local socket, not %s", host)
	}
	architecture, err := docker(nil, "version", "--format", "{{.Server.Arch}}")
	if err != nil {
		return fmt.Errorf("start Docker, or run this as root on Linux: %w", err)
	}
	address, err := sharedAddress()
	if err != nil {
		return err
	}
	tag := strings.ToLower(rand.Text()[:8])
	relayImage, parentImage := "pinbox-lab/relay:"+tag, "pinbox-lab/parent:"+tag
	defer docker(nil, "image", "rm", "--force", relayImage, parentImage) //nolint:errcheck // Either may not have been made.
	if err := importRelay(relayImage, architecture); err != nil {
		return err
	}
	if err := makeParent(parentImage); err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "pinbox-lab-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	defer lab.RemoveDockerObjects(lab.KeeperLabel(dir))
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Env = append(os.Environ(), "DOCKER_HOST="+host, "DOCKER_CONTEXT=", "PINBOX_BASE_IMAGE="+parentImage,
		engine.EnvLab+"="+dir, relay.EnvImage+"="+relayImage, relay.EnvAddress+"="+address)
	return foreground(cmd, signals)
}

// sharedAddress finds an address of this machine that containers reach too. That is the
// bridge's where the engine runs on this machine, and the local network's where it is in a virtual one.
func sharedAddress() (string, error) {
	subnets, err := docker(nil, "network", "inspect", "bridge", "--format", "{{range .IPAM.Config}}{{.Subnet}} {{end}}")
	if err != nil {
		return "", err
	}
	addresses, err := net.InterfaceAddrs()
	if err != nil {
		return "", err
	}
	var local string
	for _, address := range addresses {
		own, ok := address.(*net.IPNet)
		if !ok || own.IP.To4() == nil {
			continue
		}
		if _, subnet, _ := net.ParseCIDR(own.String()); strings.Contains(subnets, subnet.String()) {
			return own.IP.String(), nil
		}
		if own.IP.IsPrivate() {
			local = cmp.Or(local, own.IP.String())
		}
	}
	if local == "" {
		return "", errors.New("this machine has no private address that containers could reach; connect it to a network")
	}
	return local, nil
}

func importRelay(image, architecture string) error {
	path, err := lab.Build("./backend/lab/cmd/relay", "CGO_ENABLED=0", "GOOS=linux", "GOARCH="+architecture)
	if err != nil {
		return err
	}
	program, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var layer bytes.Buffer
	archive := tar.NewWriter(&layer)
	err = archive.WriteHeader(&tar.Header{Name: "relay", Mode: 0o755, Size: int64(len(program))})
	if err == nil {
		_, err = archive.Write(program)
	}
	if err := cmp.Or(err, archive.Close()); err != nil {
		return err
	}
	_, err = docker(&layer, "import", "-", image)
	return err
}

// makeParent builds the parent image: debootstrap needs root.
func makeParent(image string) error {
	from := cmp.Or(os.Getenv("PINBOX_BASE_IMAGE"), "debian:"+engine.Release+"-slim")
	fmt.Fprintf(os.Stderr, "lab: building a parent image on %s (PINBOX_BASE_IMAGE names another)\n", from)
	_, err := docker(strings.NewReader(engine.ParentDockerfile(from)), "build", "--tag", image, "-")
	return err
}

func docker(stdin io.Reader, args ...string) (string, error) {
	var stderr bytes.Buffer
	cmd := exec.Command("docker", args...)
	cmd.Stdin, cmd.Stderr = stdin, &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("docker %s: %w\n%s%s", strings.Join(args, " "), err, out, &stderr)
	}
	return strings.TrimSpace(string(out)), nil
}
