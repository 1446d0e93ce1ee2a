package devcontainer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"pinbox/backend/box"
	"pinbox/backend/docker"
	"pinbox/backend/stdx"
)

// needless are the flags that say what Pinbox decides for itself.
var needless = []string{"init", "name", "rm", "label", "interactive", "tty", "detach", "workdir"}

// access returns what the container gets beyond the defaults.
func (t *Toolchain) access() box.HostAccess {
	var access box.HostAccess
	add := func(wanted box.Mount, allows func(string) bool) {
		if mount, ok := t.mount(wanted, allows); ok {
			access.Mounts = append(slices.DeleteFunc(access.Mounts, func(m box.Mount) bool { return m.Target == mount.Target }), mount)
		}
	}
	for _, entry := range t.entries() {
		allows := func(request string) bool { return t.gate.allowsPrivilege(request + from(entry.Origin)) }
		if entry.Privileged && allows("Run privileged, which amounts to root on the Docker host") {
			access.Privileged = true
		}
		for _, name := range entry.CapAdd {
			if allows("Add the capability "+quote(name)) && !slices.Contains(access.CapAdd, name) {
				access.CapAdd = append(access.CapAdd, name)
			}
		}
		for _, option := range entry.SecurityOpt {
			if allows("Set the security option "+quote(option)) && !slices.Contains(access.SecurityOpt, option) {
				access.SecurityOpt = append(access.SecurityOpt, option)
			}
		}
		for _, wanted := range entry.Mounts {
			add(box.Mount(wanted), allows)
		}
	}
	for _, flag := range docker.SplitFlags(t.config.RunArgs) {
		written := flag.String()
		mount, mounts := docker.Flag{Name: flag.Name, Value: t.folders.substitute(flag.Value)}.Mount()
		switch arg := t.folders.substitute(written); {
		case slices.Contains(needless, flag.Name):
		case !docker.IsRunFlag(flag.Name) || namesLocalFolder(written) && flag.Name != "env":
			t.ignore("runArgs " + quote(strings.TrimPrefix(written, "--=")))
		case mounts && mount.Type != "bind" && (mount.Type == "volume" && mount.Source == "" || stdx.Within(t.folders.resolve(mount.Target), box.WorkspaceDir)):
			// As a flag, it would keep files where nothing looks before they are removed.
			add(mount, t.gate.allowsPrivilege)
		case t.gate.allowsPrivilege("Run with the docker flag " + quote(arg)):
			access.RunArgs = append(access.RunArgs, t.withID(arg))
		}
	}
	return access
}

func namesLocalFolder(text string) bool { return strings.Contains(text, "${localWorkspaceFolder}") }

// isReserved reports whether a mount there would hide the checkout or Pinbox's files.
func isReserved(target string) bool {
	return target == "/" || target == box.WorkspaceDir || stdx.Within(target, "/.pinbox")
}

func (t *Toolchain) mount(m box.Mount, allows func(string) bool) (box.Mount, bool) {
	written := m.Source
	m.Type, m.Source = cmp.Or(m.Type, "volume"), t.folders.substitute(m.Source)
	m.Target = t.folders.resolve(substitute(t.folders.substitute(m.Target), func(v variable) string { return v.Default }))
	where := "at " + quote(m.Target)
	if m.ReadOnly {
		where += ", read-only"
	}
	switch {
	case isReserved(m.Target) || !slices.Contains([]string{"volume", "bind", "tmpfs"}, m.Type):
		t.ignore(fmt.Sprintf("the mount %s", where))
		return m, false
	case namesLocalFolder(written):
		t.ignore(fmt.Sprintf("the mount of %s, because your machine has no checkout", quote(written)))
		return m, false
	case m.Type != "bind" && stdx.Within(m.Target, box.WorkspaceDir):
		// /workspace is a volume already, and what is in it is then never deleted unseen.
		return m, false
	case m.Type == "tmpfs":
		m.Source = ""
		return m, true
	case m.Type == "bind":
		granted := allows(fmt.Sprintf("Mount %s from your machine %s", quote(m.Source), where))
		m.Source = t.withID(m.Source)
		return m, granted
	}
	m.Seed = true
	// In place of a shared volume that is withheld, the sandbox gets one of its own.
	m.Private = m.Source == "" || strings.Contains(m.Source, idVariable) ||
		!allows(fmt.Sprintf("Mount the Docker volume %s, which other containers can share, %s", quote(m.Source), where))
	return m, true
}
