package githost

import (
	"bytes"
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"time"
)

// Change is one part of a commit.
type Change interface{ apply(*draft) }

// Files writes files, by path, over those of the parent commit.
type Files map[string]string

func (f Files) apply(d *draft) {
	for path, content := range f {
		d.write("100644", path, content)
	}
}

type change func(*draft)

func (c change) apply(d *draft) { c(d) }

// Executable writes a file with the executable bit.
func Executable(path, content string) Change {
	return change(func(d *draft) { d.write("100755", path, content) })
}

// Symlink writes a symbolic link.
func Symlink(path, target string) Change {
	return change(func(d *draft) { d.write("120000", path, target) })
}

// Remove deletes a file or a folder.
func Remove(path string) Change {
	return change(func(d *draft) { fmt.Fprintf(&d.commands, "D %s\n", quotePath(path)) })
}

// Message sets the commit's message.
func Message(text string) Change { return change(func(d *draft) { d.message = text }) }

// Gitlink records commit at path, and leaves .gitmodules alone.
func Gitlink(path, commit string) Change {
	return change(func(d *draft) { fmt.Fprintf(&d.commands, "M 160000 %s %s\n", commit, quotePath(path)) })
}

// Submodule records commit at path, and lists url, as it is spelled, in .gitmodules.
func Submodule(path, url, commit string) Change {
	return change(func(d *draft) {
		Gitlink(path, commit).apply(d)
		d.include(".gitmodules", fmt.Sprintf("[submodule \"%s\"]\n\tpath = %[1]s\n\turl = %s\n", path, url))
	})
}

// LFS stores content in the repository's LFS store, and commits its pointer and a line of .gitattributes.
func LFS(path, content string) Change {
	return change(func(d *draft) {
		d.repo.lfs.Store(lfsID(content), content)
		d.write("100644", path, fmt.Sprintf("version https://git-lfs.github.com/spec/v1\noid sha256:%s\nsize %d\n", lfsID(content), len(content)))
		d.include(".gitattributes", strings.ReplaceAll(path, " ", "[[:space:]]")+" filter=lfs diff=lfs merge=lfs -text\n")
	})
}

// Tree writes the regular files of a folder on this machine below prefix, which is empty or ends in a slash.
func Tree(prefix, dir string) Change {
	return change(func(d *draft) {
		tree := os.DirFS(dir)
		check(d.repo.host.t, fs.WalkDir(tree, ".", func(path string, entry fs.DirEntry, err error) error {
			if err != nil || !entry.Type().IsRegular() || strings.Contains("/"+path, "/.git/") {
				return err
			}
			content, err := fs.ReadFile(tree, path)
			d.write("100644", prefix+path, string(content))
			return err
		}))
	})
}

// Subtree puts a tree that the repository has, by its id, at path.
func Subtree(path, id string) Change {
	return change(func(d *draft) { fmt.Fprintf(&d.commands, "M 040000 %s %s\n", id, quotePath(path)) })
}

// quotePath quotes as git does, which knows none of Go's \x and \u escapes.
func quotePath(path string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace(path) + `"`
}

// draft is a commit being written in git fast-import's language.
type draft struct {
	repo     *Repo
	parent   string
	message  string
	commands bytes.Buffer
	written  map[string]string
}

func (d *draft) write(mode, path, content string) {
	d.written[path] = content
	fmt.Fprintf(&d.commands, "M %s inline %s\ndata %d\n%s\n", mode, quotePath(path), len(content), content)
}

// include appends text to a file unless the file has it.
func (d *draft) include(path, text string) {
	content, ok := d.written[path]
	if !ok && d.parent != "" {
		if old, err := d.repo.git(nil, "cat-file", "blob", d.parent+":"+path); err == nil {
			content = old + "\n"
		}
	}
	if !strings.Contains("\n"+content, "\n"+text) {
		d.write("100644", path, content+text)
	}
}

// Commit adds a commit to a branch or a full ref and returns its id. A new
// branch starts from the default branch, if that has a commit.
func (r *Repo) Commit(branch string, changes ...Change) string {
	r.host.t.Helper()
	ref := branch
	if !strings.HasPrefix(ref, "refs/") {
		ref = "refs/heads/" + branch
	}
	d := &draft{repo: r, parent: cmp.Or(r.Head(ref), r.Head("HEAD")), message: "Change " + branch, written: map[string]string{}}
	for _, c := range changes {
		c.apply(d)
	}
	var stream bytes.Buffer
	fmt.Fprintf(&stream, "commit %s\nmark :1\ncommitter %s <%s> %d +0000\ndata %d\n%s\n",
		ref, authorName, authorEmail, time.Now().Unix(), len(d.message), d.message)
	if d.parent != "" {
		fmt.Fprintf(&stream, "from %s\n", d.parent)
	}
	stream.Write(d.commands.Bytes())
	stream.WriteString("\nget-mark :1\n")
	commit, err := r.git(&stream, "fast-import", "--quiet", "--force")
	check(r.host.t, err)
	return commit
}
