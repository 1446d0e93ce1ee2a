package hook

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"pinbox/backend/fault"
)

// withoutGitState keeps what the hook did to git's config, hooks and info, and drops what git
// writes in passing, such as its index. A change to history can be neither applied, because the
// workspace is at its pin, nor dropped, because the hook may have meant to hide something.
func (s *stage) withoutGitState(found changes) (changes, error) {
	refused := func(name string) error {
		return fault.New(fault.Failed, "hook_changed_history", fmt.Sprintf("The hook changed git's history or refs (%s).", name),
			"A hook may change files, and git's config and hooks. Take commits, checkouts and removals of .git out of it.")
	}
	goneWhole := map[string]bool{}
	for _, name := range found.removed {
		goneWhole[name] = true
		if repository, inside := splitAtGit(name); s.repositories[repository] && !goneWhole[repository] && !isSetting(inside) {
			return found, refused(name)
		}
	}
	var kept []change
	for _, written := range found.written {
		repository, inside := splitAtGit(written.path)
		switch {
		case !s.repositories[repository] || goneWhole[repository] || isSetting(inside):
			kept = append(kept, written)
		case !written.mode.IsDir() && isRef(inside):
			return found, refused(written.path)
		}
	}
	found.written = kept
	return found, nil
}

// splitAtGit returns the directory whose .git holds name, and the steps from that .git on.
// Both are empty for a path outside any .git.
func splitAtGit(name string) (repository string, inside []string) {
	steps := strings.Split(name, "/")
	at := slices.Index(steps, ".git")
	if at < 0 {
		return "", nil
	}
	return path.Join(".", path.Join(steps[:at]...)), steps[at:]
}

func isRef(inside []string) bool {
	return slices.Contains(inside, "refs") || slices.Contains([]string{".git", "HEAD", "packed-refs", "shallow"}, inside[len(inside)-1])
}

func isSetting(inside []string) bool {
	if isRef(inside) || slices.Contains(inside, "objects") {
		return false
	}
	last := len(inside) - 1
	return inside[last] == "config" || slices.ContainsFunc(inside[last-1:], func(step string) bool { return step == "hooks" || step == "info" })
}
