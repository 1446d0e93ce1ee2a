package engine

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// Options describe a new engine.
type Options struct {
	// Dir must not exist. When it is empty, a new folder is chosen.
	Dir string
	// Podman serves the Docker API in Docker's place.
	Podman bool
	// MemoryDisk keeps the engine's data in memory, where LeaveFree can limit it.
	MemoryDisk bool
	// Settings are added to Docker's daemon.json.
	Settings map[string]any
	// NoBridgeFilter hides the kernel's br_netfilter from the daemon, as a rootless one finds it.
	NoBridgeFilter bool
	// Progress is told of slow steps.
	Progress io.Writer
}

// StartLab starts an engine in a new namespace with no route out, where any
// address under HostPrefix can be listened on.
func StartLab(options Options) (*Engine, error) {
	return start(options, func(e *Engine) error {
		_, err := output(e.enter("ip", "address", "add", HostPrefix+"0.1/16", "dev", "lo")...)
		return err
	})
}

// InPrivateLab reports whether this process runs in a lab with an engine of its own.
func InPrivateLab() bool {
	_, err := os.Stat(filepath.Join(LabDir, "netns"))
	return err == nil
}

// StartBeside starts a further engine from inside a lab. Its containers reach the lab's hosts.
func StartBeside(options Options) (*Engine, error) {
	if !InPrivateLab() {
		return nil, errors.New("a throw-away engine needs a private lab, which needs Linux and root")
	}
	return start(options, (*Engine).linkToLab)
}

func start(options Options, connect func(*Engine) error) (*Engine, error) {
	archive, err := parentArchive(options.Progress)
	if err != nil {
		return nil, err
	}
	e := &Engine{Dir: options.Dir}
	if e.Dir == "" {
		e.Dir, err = os.MkdirTemp(stateRoot, "pinbox-lab-")
	} else {
		err = os.Mkdir(e.Dir, 0o700)
	}
	if err != nil {
		return nil, err
	}
	if err = e.prepare(options); err == nil {
		err = connect(e)
	}
	if err == nil {
		err = e.Start()
	}
	if err == nil {
		_, err = e.Docker("import", "--change", `CMD ["bash"]`, archive, ParentImage)
	}
	if err != nil {
		return nil, errors.Join(err, e.Remove())
	}
	return e, nil
}

const (
	dockerConfig     = "daemon.json"
	podmanConfig     = "containers.conf"
	podmanRegistries = "registries.conf"
	// bridgeCover, if there is one, covers br_netfilter's settings in the daemon's own mount namespace.
	// It has a folder in a setting's place, because a daemon in a container overlooks a missing one.
	bridgeCover = "no-bridge-filter"
)

func (e *Engine) prepare(options Options) error {
	// Every Pinbox home has a network, and Docker's default pools hold about 30.
	settings := map[string]any{"default-address-pools": []any{map[string]any{"base": "172.20.0.0/14", "size": 24}}, "shutdown-timeout": 3}
	maps.Copy(settings, options.Settings)
	encoded, err := json.Marshal(settings)
	if err == nil && options.NoBridgeFilter {
		err = os.MkdirAll(filepath.Join(e.path(bridgeCover), "bridge-nf-call-iptables"), 0o700)
	}
	if err != nil {
		return err
	}
	name, config := dockerConfig, string(encoded)
	if options.Podman {
		// Podman's default limits are above what a restricted machine may grant.
		name, config = podmanConfig, fmt.Sprintf(`[containers]
default_ulimits = ["nofile=4096:4096", "nproc=4096:4096"]
log_driver = "k8s-file"
[engine]
runtime = "runc"
cgroup_manager = "cgroupfs"
events_logger = "file"
lock_type = "file"
[network]
network_config_dir = %q
`, e.path("networks"))
		// Like Docker, it then needs no certificate for a registry on loopback.
		if err := os.WriteFile(e.path(podmanRegistries), []byte("[[registry]]\nlocation = \"127.0.0.1\"\ninsecure = true\n"), 0o600); err != nil {
			return err
		}
	}
	if err := errors.Join(os.WriteFile(e.path(name), []byte(config), 0o600), os.WriteFile(e.path("netns"), nil, 0o600), os.Mkdir(e.path("data"), 0o711)); err != nil {
		return err
	}
	commands := [][]string{{"unshare", "--net=" + e.path("netns"), "ip", "link", "set", "lo", "up"}}
	if options.MemoryDisk {
		commands = append(commands, []string{"mount", "-t", "tmpfs", "-o", "size=2g", "tmpfs", e.path("data")})
	}
	return runAll(commands...)
}

func (e *Engine) daemonCommand() []string {
	if _, err := os.Stat(e.path(podmanConfig)); err == nil {
		return []string{
			"podman", "--root", e.path("data"), "--runroot", e.path("run"), "--tmpdir", e.path("tmp"),
			"system", "service", "--time=0", e.Host(),
		}
	}
	name := filepath.Base(e.Dir) // Keeps it apart from the machine's Docker in a shared containerd.
	var prefix []string
	if _, err := os.Stat(e.path(bridgeCover)); err == nil {
		prefix = []string{"sh", "-c", `mount --bind "$0" /proc/sys/net/bridge && exec "$@"`, e.path(bridgeCover)}
	}
	return append(prefix,
		"dockerd", "--config-file", e.path(dockerConfig), "--host", e.Host(),
		"--data-root", e.path("data"), "--exec-root", e.path("run"), "--pidfile", e.path("dockerd.pid"),
		"--containerd-namespace", name, "--containerd-plugins-namespace", name+"-plugins",
	)
}

// linkToLab joins the engine's namespace to this process's by a pair of interfaces, which ends with it.
func (e *Engine) linkToLab() (err error) {
	for range 8 { // The name stands for the subnet, so one in use is refused.
		n := rand.IntN(256)
		name, subnet := fmt.Sprint("lab", n), fmt.Sprint("198.19.", n)
		if _, err = output("ip", "link", "add", name, "type", "veth", "peer", "name", "uplink", "netns", e.path("netns")); err == nil {
			return runAll(
				[]string{"ip", "address", "add", subnet + ".1/24", "dev", name},
				[]string{"ip", "link", "set", name, "up"},
				e.enter("ip", "address", "add", subnet+".2/24", "dev", "uplink"),
				e.enter("ip", "link", "set", "uplink", "up"),
				e.enter("ip", "route", "add", "default", "via", subnet+".1"))
		}
	}
	return err
}

// LeaveFree resizes a MemoryDisk so that this many bytes are free.
func (e *Engine) LeaveFree(bytes int64) error {
	if _, err := output("mountpoint", e.path("data")); err != nil {
		return fmt.Errorf("the engine has no MemoryDisk: %w", err)
	}
	table, err := output("df", "--block-size=1", "--output=used", e.path("data"))
	if err != nil {
		return err
	}
	used, err := strconv.ParseInt(strings.Fields(table)[1], 10, 64)
	if err != nil {
		return err
	}
	return runAll([]string{"mount", "-o", fmt.Sprint("remount,size=", used+bytes), e.path("data")})
}
