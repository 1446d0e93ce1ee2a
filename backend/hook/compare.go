package hook

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"pinbox/backend/fault"
)

// change is something that the hook wrote.
type change struct {
	// path is in the workspace, and host in the staging copy.
	path, host string
	mode       fs.FileMode
	size       int64
	target     string
	sum        [sha256.Size]byte
}

// changes is the difference between the staging copy and what was staged.
type changes struct {
	// removed lists each path, below a removed directory too. It is applied before written.
	removed []string
	written []change
}

func (s *stage) compare() (changes, error) {
	var found changes
	if err := s.compareDir(s.top, &found); err != nil {
		return found, err
	}
	return s.withoutGitState(found)
}

func (s *stage) compareDir(dir *node, found *changes) error {
	names, entries, err := s.readDir(dir.host)
	if err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(dir.children)) {
		if _, kept := slices.BinarySearch(names, name); !kept {
			found.remove(dir.children[name])
		}
	}
	for i, name := range names {
		if err := s.compareEntry(dir, name, entries[i], found); err != nil {
			return err
		}
	}
	return nil
}

// readDir describes a directory's entries in the order of their names, reading several at once.
func (s *stage) readDir(host string) (names []string, entries []change, err error) {
	dir, err := s.root.OpenRoot(host)
	if err != nil {
		return nil, nil, err
	}
	defer dir.Close()
	handle, err := dir.Open(".")
	if err != nil {
		return nil, nil, err
	}
	defer handle.Close()
	if names, err = handle.Readdirnames(0); err != nil {
		return nil, nil, err
	}
	slices.Sort(names)
	entries = make([]change, len(names))
	var readers errgroup.Group
	for first, step := 0, runtime.NumCPU(); first < min(step, len(names)); first++ {
		readers.Go(func() (err error) {
			for i := first; i < len(names) && err == nil; i += step {
				entries[i], err = s.read(dir, path.Join(host, names[i]))
			}
			return err
		})
	}
	return names, entries, readers.Wait()
}

func (s *stage) compareEntry(dir *node, name string, now change, found *changes) error {
	now.path = path.Join(dir.paths[0], name)
	before := dir.children[name]
	if before != nil {
		now.path = before.paths[0]
	}
	if before != nil && before.staged.Type() != now.mode.Type() {
		found.remove(before)
		before = nil
	}
	switch {
	case before == nil:
		found.written = append(found.written, now.asNew())
		before = &node{paths: []string{now.path}, host: now.host}
	case now.sum != before.sum || now.mode != before.staged:
		if len(before.paths) > 1 {
			return fault.New(fault.Failed, "hook_ambiguous", "The hook changed a name that stands for several paths on this machine's file system.",
				"Have it remove that name or leave it alone, or keep PINBOX_HOME on a case-sensitive disk.").WithDetails(before.paths...)
		}
		if before.mode.Type() != now.mode.Type() {
			now = now.asNew()
		} else if now.mode == before.staged || runtime.GOOS == "windows" {
			now.mode = before.mode
		}
		found.written = append(found.written, now)
	}
	if now.mode.IsDir() {
		return s.compareDir(before, found)
	}
	return nil
}

// read describes an entry of the staging copy without following it.
func (s *stage) read(dir *os.Root, host string) (change, error) {
	name := path.Base(host)
	info, err := dir.Lstat(name)
	if err != nil {
		return change{}, err
	}
	now := change{host: host, mode: info.Mode()}
	switch now.mode.Type() {
	case fs.ModeDir:
	case fs.ModeSymlink:
		now.target, err = dir.Readlink(name)
		now.target = s.workspaceTarget(now.target)
		now.sum = sha256.Sum256([]byte(now.target))
	case 0:
		var file *os.File
		if file, err = dir.Open(name); err == nil {
			defer file.Close()
			now.size = info.Size()
			now.sum, err = sumOf(file)
		}
	default:
		err = fault.New(fault.Failed, "hook_special_file", fmt.Sprintf("The hook left %q, which is not a file, a directory or a link.", host),
			"Have the hook remove its pipes and sockets before it ends.")
	}
	return now, err
}

// asNew gives the usual mode to what was made on Windows, which has none to copy.
func (c change) asNew() change {
	if runtime.GOOS == "windows" {
		c.mode = c.mode.Type() | 0o644
		if c.mode.IsDir() {
			c.mode |= 0o111
		}
	}
	return c
}

// remove takes every twin along: the hook left nothing by that name.
func (c *changes) remove(n *node) {
	c.removed = append(c.removed, n.paths...)
	for _, name := range slices.Sorted(maps.Keys(n.children)) {
		c.remove(n.children[name])
	}
}
