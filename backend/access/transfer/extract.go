package transfer

import (
	"archive/tar"
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"pinbox/backend/fault"
)

// MaxDepth is how deep folders may nest in a copy out of a sandbox.
const MaxDepth = 200

// Why something is left out.
const (
	notPlain   = "not a file, folder or link"
	isGit      = "git would run its hooks on this computer"
	isGitHead  = "git would take its folder for a repository, and run its hooks on this computer"
	leadsOut   = "a link that leads out of the copy"
	badName    = "not a possible name on this computer"
	noSymlinks = "a link that this computer cannot make"
)

func unsafeArchive(name string) error {
	return fault.New(fault.Denied, "copy_unsafe", fmt.Sprintf("The sandbox sent %.200q, which is not part of the copy.", name),
		"Pinbox stopped there and wrote nothing outside the destination. Do not trust this sandbox.")
}

// folder is an open folder of the destination, with its path in the archive. Every entry is made by
// its base name in the folder that came before it, so no write passes through a link.
type folder struct {
	name string
	// root is nil for a folder that is left out.
	root *os.Root
}

type extraction struct {
	archive *tar.Reader
	// content reads the current entry, and lets its start be looked at first.
	content *bufio.Reader
	withGit bool
	buffer  []byte
	open    []folder
	report  Report
}

// extract writes an archive of one file, or of the folder ".", as name inside destination if that is
// a folder, or else as destination.
func extract(r io.Reader, name, destination string, withGit bool) (Report, error) {
	x := &extraction{archive: tar.NewReader(r), withGit: withGit, buffer: make([]byte, bufferSize)}
	x.content = bufio.NewReaderSize(x.archive, headBytes)
	defer x.closeDownTo(0)
	top, err := x.archive.Next()
	if err != nil {
		return Report{}, err
	}
	if err := x.start(top, name, destination); err != nil {
		return x.report, err
	}
	for {
		header, err := x.archive.Next()
		if errors.Is(err, io.EOF) {
			return x.report, nil
		}
		if err == nil {
			err = x.add(header)
		}
		if err != nil {
			return x.report, err
		}
	}
}

func (x *extraction) start(top *tar.Header, name, destination string) error {
	isDir := top.Typeflag == tar.TypeDir
	if !isDir && top.Typeflag != tar.TypeReg {
		return fault.New(fault.Invalid, "copy_special", "The source is not a file or a folder.", "Use pinbox exec to read it.")
	}
	parent := destination
	if info, err := os.Stat(destination); err != nil || !info.IsDir() {
		if !isDir && destination != "" && os.IsPathSeparator(destination[len(destination)-1]) {
			return notFound("folder "+destination, "on this computer")
		}
		parent, name = filepath.Dir(filepath.Clean(destination)), filepath.Base(destination)
	}
	root, err := os.OpenRoot(parent)
	if err != nil {
		return err
	}
	x.report.Path = filepath.Join(parent, name)
	if isDir && name == "" {
		x.open = []folder{{".", root}}
		return x.spareRepository(root)
	}
	defer root.Close()
	if isDir {
		return x.enter(root, name, ".", top)
	}
	return x.writeFile(root, name, top)
}

func (x *extraction) add(header *tar.Header) error {
	name := strings.TrimSuffix(strings.TrimPrefix(header.Name, "./"), "/")
	if name == "." || name != path.Clean(name) || path.Base(name) == ".." {
		return unsafeArchive(header.Name)
	}
	depth := strings.Count(name, "/")
	if depth >= len(x.open) || x.open[depth].name != path.Dir(name) {
		return unsafeArchive(header.Name)
	}
	if depth >= MaxDepth {
		return fault.New(fault.Invalid, "copy_deep", fmt.Sprintf("Folders nest more than %d deep.", MaxDepth), "Copy an archive of them.")
	}
	x.closeDownTo(depth + 1)
	x.content.Reset(x.archive)
	root, base := x.open[depth].root, path.Base(name)
	if reason := x.objection(header, base, depth); root == nil || reason != "" {
		if root != nil {
			x.report.skip(name, reason)
		}
		if header.Typeflag == tar.TypeDir {
			x.open = append(x.open, folder{name: name})
		}
		return nil
	}
	switch header.Typeflag {
	case tar.TypeDir:
		return x.enter(root, base, name, header)
	case tar.TypeReg:
		return x.writeFile(root, base, header)
	}
	err := replace(root, base, func(as string) error { return root.Symlink(filepath.FromSlash(header.Linkname), as) })
	if _, unable := errors.AsType[*os.LinkError](err); unable { // Windows asks for a privilege.
		x.report.skip(name, noSymlinks)
		return nil
	}
	return err
}

func (x *extraction) objection(header *tar.Header, base string, depth int) string {
	switch {
	case !isName(base):
		return badName
	case !x.withGit && isGitName(base):
		return isGit
	case !x.withGit && isHead(header, base, x.content):
		return isGitHead
	case header.Typeflag == tar.TypeSymlink && !staysInside(header.Linkname, depth):
		return leadsOut
	case header.Typeflag != tar.TypeSymlink && header.Typeflag != tar.TypeDir && header.Typeflag != tar.TypeReg:
		return notPlain
	}
	return ""
}

func isName(base string) bool {
	_, err := filepath.Localize(base) // It refuses NUL, and on Windows backslashes, colons and devices.
	return err == nil || filepath.Separator == '/'
}

// staysInside allows .. only at the start of a link, because a later one may follow another link.
func staysInside(link string, depth int) bool {
	descended := false
	for part := range strings.SplitSeq(link, "/") {
		switch {
		case part == "..":
			if depth--; descended || depth < 0 {
				return false
			}
		case part != "." && part != "":
			if descended = true; !isName(part) {
				return false
			}
		}
	}
	return !path.IsAbs(link)
}

func (x *extraction) enter(parent *os.Root, base, name string, header *tar.Header) error {
	err := parent.Mkdir(base, header.FileInfo().Mode().Perm()|0o700)
	existed := errors.Is(err, fs.ErrExist)
	if existed {
		if info, statErr := parent.Lstat(base); statErr != nil || info.Mode().Type() != fs.ModeDir {
			return clash(filepath.Join(parent.Name(), base), "a file or a link")
		}
	} else if err != nil {
		return err
	}
	root, err := parent.OpenRoot(base)
	if err != nil {
		return err
	}
	x.open = append(x.open, folder{name, root})
	if existed {
		return x.spareRepository(root)
	}
	return nil
}

// spareRepository refuses a folder of the user's whose config and hooks git already obeys.
func (x *extraction) spareRepository(root *os.Root) error {
	if x.withGit || !isRepository(root) {
		return nil
	}
	return fault.New(fault.Denied, "copy_git", root.Name()+" holds git's own files, and the copy could replace its hooks.",
		"Choose another destination, or use --with-git if you trust the sandbox.")
}

func (x *extraction) writeFile(root *os.Root, base string, header *tar.Header) error {
	return replace(root, base, func(as string) error {
		file, err := root.OpenFile(as, os.O_WRONLY|os.O_CREATE|os.O_EXCL, header.FileInfo().Mode().Perm())
		if err != nil {
			return err
		}
		size, err := io.CopyBuffer(struct{ io.Writer }{file}, struct{ io.Reader }{x.content}, x.buffer) // ReadFrom and WriteTo would not use this buffer.
		if err = errors.Join(err, file.Close()); err != nil {
			_ = root.Remove(as)
			return err
		}
		x.report.Files++
		x.report.Bytes += size
		_ = root.Chtimes(as, header.ModTime, header.ModTime) // Not every file system keeps times.
		return nil
	})
}

// replace calls create, which must refuse a name that exists. What is there stays until its
// replacement is whole.
func replace(root *os.Root, base string, create func(as string) error) error {
	if err := create(base); !errors.Is(err, fs.ErrExist) {
		return err
	}
	if info, err := root.Lstat(base); err == nil && info.IsDir() {
		return clash(filepath.Join(root.Name(), base), "a folder")
	}
	temporary := ".pinbox-" + rand.Text()
	if err := create(temporary); err != nil {
		return err
	}
	err := root.Rename(temporary, base)
	if err != nil {
		_ = root.Remove(temporary)
	}
	return err
}

func (x *extraction) closeDownTo(count int) {
	for _, f := range x.open[count:] {
		if f.root != nil {
			f.root.Close()
		}
	}
	x.open = x.open[:count]
}
