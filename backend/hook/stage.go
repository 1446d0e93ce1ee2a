package hook

import (
	"archive/tar"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sync"
)

// node is one entry of the staging copy, as it was before the hook ran.
type node struct {
	// paths are its names in the workspace. There are several where the host's file system takes
	// them for one name. Directories are then merged; of anything else, the first is staged.
	paths []string
	// mode is what the workspace has, and staged what the host made of that.
	mode, staged fs.FileMode
	// sum is that of a file's bytes or of a link's target.
	sum      [sha256.Size]byte
	host     string
	children map[string]*node
}

// stage is a copy of a workspace on the host.
type stage struct {
	dir  string
	root *os.Root
	top  *node
	// spell gives the name that the host's file system can hold.
	spell func(name string) string
	// unseen are the workspace's paths that could not be staged.
	unseen []string
	// repositories are the directories that came with a .git: "." and the submodules.
	repositories map[string]bool
}

func newStage(dir string, spell func(string) string) (*stage, error) {
	if err := os.Mkdir(dir, 0o700); err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(dir)
	top := &node{paths: []string{"."}, mode: fs.ModeDir, host: ".", children: map[string]*node{}}
	return &stage{dir: dir, root: root, top: top, spell: spell, repositories: map[string]bool{}}, err
}

// extract copies a tar archive in. An entry is only ever created in a directory that extract made
// itself, so no link is followed.
func (s *stage) extract(archive io.Reader) error {
	directories := map[string]*node{".": s.top}
	// The last entry's directory stays open, because a root looks up each step of a path by itself.
	var last *node
	var dir *os.Root
	closeDir := func() {
		if dir != nil {
			_ = dir.Close()
		}
	}
	defer closeDir()
	for entries := tar.NewReader(archive); ; {
		header, err := entries.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		name := path.Clean(header.Name)
		if name == "." {
			continue
		}
		if path.Base(name) == ".git" {
			s.repositories[path.Dir(name)] = true
		}
		parent, placed := directories[path.Dir(name)]
		if !placed {
			s.unseen = append(s.unseen, name)
			continue
		}
		if parent != last {
			closeDir()
			if dir, err = s.root.OpenRoot(parent.host); err != nil {
				return err
			}
			last = parent
		}
		n, err := s.add(dir, parent, name, header, entries)
		if err != nil {
			return err
		}
		if header.Typeflag == tar.TypeDir && n.mode.IsDir() {
			directories[name] = n
		}
	}
}

func (s *stage) add(dir *os.Root, parent *node, name string, header *tar.Header, content io.Reader) (*node, error) {
	hostName := s.spell(path.Base(name))
	n := &node{paths: []string{name}, mode: header.FileInfo().Mode(), host: path.Join(parent.host, hostName)}
	err := s.create(dir, n, header, content)
	if errors.Is(err, fs.ErrExist) {
		return s.addTwin(parent, n)
	}
	if err != nil {
		return nil, err
	}
	info, err := dir.Lstat(hostName)
	if err != nil {
		return nil, err
	}
	n.staged, parent.children[hostName] = info.Mode(), n
	return n, nil
}

func (s *stage) create(dir *os.Root, n *node, header *tar.Header, content io.Reader) error {
	switch header.Typeflag {
	case tar.TypeDir:
		n.children = map[string]*node{}
		return dir.Mkdir(path.Base(n.host), n.mode.Perm()|0o700)
	case tar.TypeSymlink:
		n.sum = sha256.Sum256([]byte(header.Linkname))
		return stageLink(s.root, n.host, header.Linkname)
	case tar.TypeReg:
		file, err := dir.OpenFile(path.Base(n.host), os.O_WRONLY|os.O_CREATE|os.O_EXCL, n.mode.Perm()|0o600)
		if err != nil {
			return err
		}
		n.sum, err = sumOf(io.TeeReader(content, file))
		return errors.Join(err, file.Close())
	}
	return fmt.Errorf("%q is not a file, a directory or a link", header.Name)
}

// addTwin records a path under the entry that already has its name on the host.
func (s *stage) addTwin(parent, twin *node) (*node, error) {
	taken, err := s.root.Lstat(twin.host)
	if err != nil {
		return nil, err
	}
	for _, first := range parent.children {
		if info, err := s.root.Lstat(first.host); err == nil && os.SameFile(info, taken) {
			first.paths = slices.Concat(first.paths, twin.paths)
			if !first.mode.IsDir() || !twin.mode.IsDir() {
				s.unseen = append(s.unseen, twin.paths...)
			}
			return first, nil
		}
	}
	return nil, fmt.Errorf("something else made %q in the staging copy", twin.host)
}

var buffers = sync.Pool{New: func() any { return new([128 << 10]byte) }}

func sumOf(content io.Reader) ([sha256.Size]byte, error) {
	hash, buffer := sha256.New(), buffers.Get().(*[128 << 10]byte)
	defer buffers.Put(buffer)
	_, err := io.CopyBuffer(hash, struct{ io.Reader }{content}, buffer[:]) // File.WriteTo would allocate its own.
	return [sha256.Size]byte(hash.Sum(nil)), err
}

// removeTree also removes what a hook made read-only.
func removeTree(dir string) error {
	if os.RemoveAll(dir) == nil {
		return nil
	}
	_ = filepath.WalkDir(dir, func(name string, entry fs.DirEntry, _ error) error {
		if entry != nil && entry.IsDir() {
			_ = os.Chmod(name, 0o700)
		}
		return nil
	})
	return os.RemoveAll(dir)
}
