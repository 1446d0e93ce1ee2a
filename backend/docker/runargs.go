package docker

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/docker/docker/api/types/container"
	"github.com/docker/go-connections/nat"
	"github.com/docker/go-units"

	"pinbox/backend/box"
	"pinbox/backend/fault"
)

// Flag is one flag of the docker CLI, under its long name.
type Flag struct{ Name, Value string }

func (f Flag) String() string { return "--" + f.Name + "=" + f.Value }

var (
	longNames = map[string]string{
		"e": "env", "v": "volume", "p": "publish", "h": "hostname", "u": "user", "m": "memory", "l": "label", "w": "workdir",
		"i": "interactive", "t": "tty", "d": "detach", "net": "network",
	}
	switches = []string{"privileged", "init", "rm", "interactive", "tty", "detach", "no-cache", "pull"}
)

// SplitFlags reads the flags of `docker run` or `docker build`. A word that is no flag comes back
// with no name.
func SplitFlags(words []string) []Flag {
	var flags []Flag
	for i := 0; i < len(words); i++ {
		var flag Flag
		switch word := strings.TrimSpace(words[i]); {
		case strings.HasPrefix(word, "--"):
			end := strings.IndexAny(word+"=", "= ")
			flag = Flag{Name: word[2:end], Value: word[min(end+1, len(word)):]}
		case len(word) > 1 && word[0] == '-':
			flag = Flag{Name: word[1:2], Value: strings.TrimLeft(word[2:], "= ")}
		default:
			flag.Value = word
		}
		flag.Name = cmp.Or(longNames[flag.Name], flag.Name)
		if bare := flag.Value == "" && !strings.HasSuffix(words[i], "="); bare && slices.Contains(switches, flag.Name) {
			flag.Value = "true"
		} else if bare && i+1 < len(words) && !strings.HasPrefix(words[i+1], "-") {
			i++
			flag.Value = words[i]
		}
		flags = append(flags, flag)
	}
	return flags
}

// Mount returns what a flag mounts, and whether it mounts anything.
func (f Flag) Mount() (box.Mount, bool) {
	switch f.Name {
	case "mount":
		parsed, err := ParseMount(f.Value)
		parsed.Type = cmp.Or(parsed.Type, "volume")
		return parsed, err == nil
	case "tmpfs":
		target, _, _ := strings.Cut(f.Value, ":")
		return box.Mount{Type: "tmpfs", Target: target}, true
	case "volume":
		parsed, at := box.Mount{Type: "volume"}, strings.LastIndex(f.Value, ":/")
		parsed.Source = f.Value[:max(at, 0)]
		parsed.Target, _, _ = strings.Cut(f.Value[at+1:], ":")
		if strings.ContainsAny(parsed.Source, `/\$`) {
			parsed.Type = "bind"
		}
		return parsed, strings.HasPrefix(parsed.Target, "/")
	}
	return box.Mount{}, false
}

// IsRunFlag reports whether HostAccess.RunArgs may have a flag of this name.
func IsRunFlag(name string) bool {
	return !errors.Is(applyFlag(Flag{Name: name}, &container.Config{}, &container.HostConfig{}), errors.ErrUnsupported)
}

func applyRunArgs(args []string, config *container.Config, host *container.HostConfig) error {
	for _, flag := range SplitFlags(args) {
		if applyFlag(flag, config, host) != nil {
			// Not the value, which may have come from the host's environment.
			return fault.New(fault.Invalid, "bad_run_args", fmt.Sprintf("The value of --%s in the dev container's runArgs cannot be read.", flag.Name),
				"Mend the config, or create the sandbox with --no-devcontainer.")
		}
	}
	host.CapDrop = slices.DeleteFunc(slices.Clone(host.CapDrop), func(name string) bool { return slices.Contains(host.CapAdd, name) })
	if host.UTSMode.IsHost() || host.NetworkMode.IsContainer() {
		config.Hostname = ""
	}
	return nil
}

func applyFlag(flag Flag, config *container.Config, host *container.HostConfig) (err error) {
	value := flag.Value
	if list, ok := map[string]*[]string{
		"cap-add": (*[]string)(&host.CapAdd), "cap-drop": (*[]string)(&host.CapDrop), "security-opt": &host.SecurityOpt, "volume": &host.Binds,
		"add-host": &host.ExtraHosts, "dns": &host.DNS, "dns-search": &host.DNSSearch, "group-add": &host.GroupAdd,
		"device-cgroup-rule": &host.DeviceCgroupRules,
	}[flag.Name]; ok {
		*list = append(slices.Clip(*list), value)
		return nil
	}
	if text, ok := map[string]*string{
		"hostname": &config.Hostname, "user": &config.User, "runtime": &host.Runtime, "ipc": (*string)(&host.IpcMode), "pid": (*string)(&host.PidMode),
		"uts": (*string)(&host.UTSMode), "userns": (*string)(&host.UsernsMode), "cgroupns": (*string)(&host.CgroupnsMode),
	}[flag.Name]; ok {
		*text = value
		return nil
	}
	switch name, setting, paired := strings.Cut(value, "="); flag.Name {
	case "privileged":
		host.Privileged = host.Privileged || value != "false"
	case "network":
		if !host.NetworkMode.IsNone() { // No config undoes --network none.
			host.NetworkMode = container.NetworkMode(value)
		}
	case "env":
		if !paired {
			setting = os.Getenv(name)
		}
		config.Env = append(slices.Clip(config.Env), name+"="+setting)
	case "sysctl":
		host.Sysctls = with(host.Sysctls, name, setting)
	case "tmpfs":
		target, options, _ := strings.Cut(value, ":")
		host.Tmpfs = with(host.Tmpfs, target, options)
	case "mount":
		var parsed box.Mount
		parsed, err = ParseMount(value)
		host.Mounts = append(host.Mounts, engineMount(parsed))
	case "publish":
		err = publish(value, config, host)
	case "device":
		parts := append(strings.Split(value, ":"), "", "")
		host.Devices = append(host.Devices, container.DeviceMapping{
			PathOnHost: parts[0], PathInContainer: cmp.Or(parts[1], parts[0]), CgroupPermissions: cmp.Or(parts[2], "rwm"),
		})
	default:
		err = applyResource(flag, host)
	}
	return err
}

// applyResource leaves alone the limits that a profile has set.
func applyResource(flag Flag, host *container.HostConfig) (err error) {
	switch flag.Name {
	case "shm-size":
		host.ShmSize, err = units.RAMInBytes(flag.Value)
	case "memory":
		var bytes int64
		bytes, err = units.RAMInBytes(flag.Value)
		host.Memory = cmp.Or(host.Memory, bytes)
	case "cpus":
		var cpus float64
		cpus, err = strconv.ParseFloat(flag.Value, 64)
		host.NanoCPUs = cmp.Or(host.NanoCPUs, int64(cpus*1e9))
	case "ulimit":
		var limit *container.Ulimit
		limit, err = units.ParseUlimit(flag.Value)
		host.Ulimits = append(host.Ulimits, limit)
	case "gpus":
		request := container.DeviceRequest{Count: -1, Capabilities: [][]string{{"gpu"}}}
		if ids, ok := strings.CutPrefix(strings.Trim(flag.Value, `"`), "device="); ok {
			request.Count, request.DeviceIDs = 0, strings.Split(ids, ",")
		} else if flag.Value != "all" {
			request.Count, err = strconv.Atoi(flag.Value)
		}
		host.DeviceRequests = append(host.DeviceRequests, request)
	default:
		return errors.ErrUnsupported
	}
	return err
}

func publish(value string, config *container.Config, host *container.HostConfig) error {
	mappings, err := nat.ParsePortSpec(value)
	for _, mapping := range mappings {
		mapping.Binding.HostIP = cmp.Or(mapping.Binding.HostIP, "127.0.0.1")
		config.ExposedPorts = with(config.ExposedPorts, mapping.Port, struct{}{})
		host.PortBindings = with(host.PortBindings, mapping.Port, append(host.PortBindings[mapping.Port], mapping.Binding))
	}
	return err
}

func with[M ~map[K]V, K comparable, V any](m M, key K, value V) M {
	if m == nil {
		m = M{}
	}
	m[key] = value
	return m
}

// ParseMount reads the text of a --mount flag. It drops a volume's driver and options, which could
// make it any folder of the host.
func ParseMount(text string) (box.Mount, error) {
	reader := csv.NewReader(strings.NewReader(text))
	reader.TrimLeadingSpace = true
	fields, err := reader.Read()
	var parsed box.Mount
	for _, field := range fields {
		switch name, value, _ := strings.Cut(field, "="); strings.ToLower(name) {
		case "type":
			parsed.Type = strings.ToLower(value)
		case "source", "src":
			parsed.Source = value
		case "target", "destination", "dst":
			parsed.Target = value
		case "readonly", "ro":
			parsed.ReadOnly = value != "false" && value != "0"
		}
	}
	if err == nil && parsed.Target == "" {
		err = errors.New("a mount needs a target")
	}
	return parsed, err
}
