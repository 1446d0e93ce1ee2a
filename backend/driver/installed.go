package driver

import (
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"pinbox/backend/box"
	"pinbox/backend/stdx"
)

// maxPlaces is how many places Installed aims to name.
const maxPlaces = 40

// Installed names the places outside the sandbox's volumes that were changed, in it or in the
// sandbox that it was forked from.
func (d *Driver) Installed(ctx context.Context, sandbox box.Sandbox) ([]string, error) {
	changed, err := d.changedPaths(ctx, sandbox)
	return places(sandbox.Runtime.Inherited, changed), err
}

func (d *Driver) changedPaths(ctx context.Context, sandbox box.Sandbox) ([]string, error) {
	changes, err := d.Docker.Changes(ctx, d.containerName(sandbox.ID))
	// Starting a container changes these by itself.
	ignored := []string{"/.pinbox", "/run", "/var/run", "/sbin/docker-init", "/usr/sbin/docker-init", "/etc/mtab", box.WorkspaceDir}
	for _, mount := range slices.Concat(d.ownMounts(sandbox), sandbox.Runtime.Access.Mounts) {
		ignored = append(ignored, mount.Target)
	}
	parents := map[string]bool{"/etc": true, "/tmp": true}
	for _, changed := range changes {
		parents[path.Dir(changed)] = true
	}
	return slices.DeleteFunc(changes, func(changed string) bool {
		return parents[changed] || slices.ContainsFunc(ignored, func(dir string) bool { return stdx.Within(changed, dir) })
	}), err
}

// places adds paths to earlier places, in the deepest grouping that still fits.
func places(earlier, paths []string) []string {
	var lines []string
	for depth := 4; depth > 0 && (lines == nil || len(lines) > maxPlaces); depth-- {
		lines = groupPaths(paths, depth)
	}
	lines = append(lines, earlier...)
	slices.Sort(lines)
	return slices.Compact(lines)
}

func groupPaths(paths []string, depth int) []string {
	groups := map[string][]string{}
	for _, path := range paths {
		parts := strings.Split(path, "/")
		group := strings.Join(parts[:min(len(parts), depth+1)], "/")
		groups[group] = append(groups[group], path)
	}
	lines := []string{}
	for _, group := range slices.Sorted(maps.Keys(groups)) {
		if members := groups[group]; len(members) == 1 {
			lines = append(lines, members[0])
		} else {
			lines = append(lines, fmt.Sprintf("%s (%d files)", group, len(members)))
		}
	}
	return lines
}
