package checkout

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"unicode"

	"pinbox/backend/source"
)

// entry is a submodule that .gitmodules lists and the commit has. Anybody may have written it.
type entry struct {
	name, path, url, commit string
	// unsafe says that its name or path could lead outside its own place.
	unsafe bool
}

// entries returns the submodules that a recursive clone would fetch, in the order of their names.
func (r report) entries() (list []entry) {
	for key, folder := range r.settings {
		section, isPath := strings.CutSuffix(key, ".path")
		name, isSubmodule := strings.CutPrefix(section, "submodule.")
		folder = path.Clean(folder)
		if commit := r.gitlinks[folder]; isPath && isSubmodule && source.IsCommit(commit) && r.settings[section+".update"] != "none" {
			list = append(list, entry{name: name, path: folder, url: r.settings[section+".url"], commit: commit})
		}
	}
	slices.SortFunc(list, func(a, b entry) int {
		return cmp.Or(cmp.Compare(a.folderName(), b.folderName()), cmp.Compare(a.name, b.name))
	})
	paths, names := map[string]bool{}, map[string]bool{}
	list = slices.DeleteFunc(list, func(e entry) bool {
		repeated := paths[e.path]
		paths[e.path] = true
		return repeated
	})
	for i, e := range list {
		list[i].unsafe = !isPlainPath(e.path) || !isPlainPath(e.folderName())
		// One's git directory must not be, or lie in, another's.
		for above := e.folderName(); above != "." && !list[i].unsafe; above = path.Dir(above) {
			list[i].unsafe = names[above]
		}
		names[e.folderName()] = true
	}
	return list
}

// folderName is where its git directory is, below modules/.
func (e entry) folderName() string { return strings.TrimSuffix(strings.TrimPrefix(e.name, "./"), "/") }

func isPlainPath(text string) bool {
	return fs.ValidPath(text) && text != "." && len(text) <= 1024 && !strings.ContainsFunc(text, unicode.IsControl)
}

// config is the section that marks the submodule as initialised in its parent.
func (e entry) config(url string) string {
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace
	return fmt.Sprintf("[submodule \"%s\"]\n\tactive = true\n\turl = \"%s\"\n", escape(e.name), escape(url))
}
