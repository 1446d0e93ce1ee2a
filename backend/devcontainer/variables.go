package devcontainer

import (
	"cmp"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"pinbox/backend/box"
	"pinbox/backend/docker"
	"pinbox/backend/stdx"
)

var variablePattern = regexp.MustCompile(`\$\{.*?\}`)

// variable is ${Kind}, ${Kind:Name} or ${Kind:Name:Default}.
type variable struct{ Text, Kind, Name, Default string }

func (v variable) isHostEnv() bool { return (v.Kind == "localEnv" || v.Kind == "env") && v.Name != "" }

// substitute replaces each variable in text with what value returns for it.
func substitute(text string, value func(variable) string) string {
	return variablePattern.ReplaceAllStringFunc(text, func(match string) string {
		parts := append(strings.SplitN(match[2:len(match)-1], ":", 3), "", "")
		return value(variable{Text: match, Kind: parts[0], Name: parts[1], Default: parts[2]})
	})
}

// fromHost replaces the host's variables in text.
func fromHost(text string) string {
	return substitute(text, func(v variable) string {
		if !v.isHostEnv() {
			return v.Text
		}
		if value, set := os.LookupEnv(v.Name); set {
			return value
		}
		return v.Default
	})
}

// Expand replaces, in a copy of texts, the host's variables that are named and no others.
func Expand(texts, approved []string) []string {
	return stdx.Map(texts, func(text string) string {
		return substitute(text, func(v variable) string {
			if slices.Contains(approved, v.Name) {
				return fromHost(v.Text)
			}
			return v.Text
		})
	})
}

// ExpandAccess replaces the host's variables in approved mounts and flags, whose text the user saw.
func ExpandAccess(access box.HostAccess) box.HostAccess {
	access.RunArgs, access.Mounts = stdx.Map(access.RunArgs, fromHost), slices.Clone(access.Mounts)
	for i, mount := range access.Mounts {
		access.Mounts[i].Source = fromHost(mount.Source)
	}
	return access
}

// folders are the places that a config expects.
type folders struct {
	// name is the repository's.
	name string
	// checkout leads to /workspace, and workspace is where commands run: the same, or a folder in it.
	checkout, workspace string
}

func foldersOf(config Config, name string) folders {
	f := folders{name: name, checkout: "/workspaces/" + name}
	f.workspace = f.checkout
	if config.WorkspaceFolder != "" {
		f.workspace = path.Join("/", f.substitute(config.WorkspaceFolder))
	}
	if mount, err := docker.ParseMount(f.substitute(config.WorkspaceMount)); err == nil {
		f.checkout = path.Join("/", mount.Target)
	}
	// The second is a config that mounts the clone's parent, to see the clones beside it.
	if !stdx.Within(f.workspace, f.checkout) || path.Join(f.checkout, name) == f.workspace && strings.Contains(config.WorkspaceMount, "/..") {
		f.checkout = f.workspace
	}
	// No link can be made inside the checkout itself.
	if stdx.Within(f.checkout, box.WorkspaceDir) || f.checkout == "/" {
		f.checkout, f.workspace = box.WorkspaceDir, f.resolve(f.workspace)
	}
	return f
}

// substitute replaces the variables that name folders. The host has no checkout, so the local
// folder is the sandbox's.
func (f folders) substitute(text string) string {
	return substitute(text, func(v variable) string {
		return cmp.Or(map[string]string{
			"localWorkspaceFolder": f.checkout, "localWorkspaceFolderBasename": f.name,
			"containerWorkspaceFolder": f.workspace, "containerWorkspaceFolderBasename": path.Base(f.workspace),
		}[v.Text[2:len(v.Text)-1]], v.Text)
	})
}

// resolve returns a path as it is without the link to /workspace.
func (f folders) resolve(name string) string {
	if name = path.Join("/", name); stdx.Within(name, f.checkout) {
		return path.Join(box.WorkspaceDir, strings.TrimPrefix(name, f.checkout))
	}
	return name
}
