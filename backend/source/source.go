// Package source names what a sandbox is made from: a repository, a ref and a commit.
package source

import (
	"path"
	"path/filepath"
	"strings"
)

// Repo is a repository on an HTTPS host, or a clone on this machine. It never holds a credential.
type Repo struct {
	// Host is in lower case, with a port if it has one. It is empty for a local clone.
	Host string `json:"host"`
	// Path is "owner/name" with no ".git", or a local clone's absolute path.
	Path string `json:"path"`
	// NoSuffix says that the host serves the repository only without ".git".
	NoSuffix bool `json:"no_suffix,omitempty"`
}

// IsLocal reports whether the repository is a clone on this machine.
func (r Repo) IsLocal() bool { return r.Host == "" }

// URL is the clean remote.
func (r Repo) URL() string {
	if r.IsLocal() {
		return r.Path
	}
	address := "https://" + r.Host + "/" + strings.ReplaceAll(r.Path, " ", "%20")
	if r.NoSuffix {
		return address
	}
	return address + ".git"
}

// Key is the same for every spelling of one repository.
func (r Repo) Key() string {
	if r.IsLocal() {
		return r.Path
	}
	return strings.ToLower(r.Host + "/" + r.Path)
}

// Owner is the first part of the path: the user, organisation or top group.
func (r Repo) Owner() string {
	owner, _, _ := strings.Cut(r.Path, "/")
	return owner
}

// Name is the last part of the path.
func (r Repo) Name() string { return path.Base(filepath.ToSlash(r.Path)) }

// String is the shortest spelling that says where the repository is.
func (r Repo) String() string {
	if r.IsLocal() || r.Host == "github.com" {
		return r.Path
	}
	return r.Host + "/" + r.Path
}

// Pin is a resolved source, and all that identifies one.
type Pin struct {
	Repo Repo `json:"repo"`
	// Ref is a full name such as refs/heads/main. It is empty for a bare commit.
	Ref string `json:"ref"`
	// Commit is the full id, with a tag peeled.
	Commit string `json:"commit"`
}

// Trusted reports whether someone with write access put the commit there. A pull request or a
// bare commit may be anybody's.
func (p Pin) Trusted() bool {
	return strings.HasPrefix(p.Ref, "refs/heads/") || strings.HasPrefix(p.Ref, "refs/tags/")
}

// ShortRef is the ref as people write it, or the short commit when there is none.
func (p Pin) ShortRef() string {
	for _, prefix := range []string{"refs/heads/", "refs/tags/"} {
		if name, ok := strings.CutPrefix(p.Ref, prefix); ok {
			return name
		}
	}
	if p.Ref == "" {
		return p.ShortCommit()
	}
	return p.Ref
}

// ShortCommit is the commit as lists show it.
func (p Pin) ShortCommit() string { return p.Commit[:min(len(p.Commit), 7)] }
