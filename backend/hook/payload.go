package hook

import (
	"archive/tar"
	"fmt"
	"io"
	"io/fs"
	"strings"
)

// manifest tells a later look at the workspace what is the hook's and what the user's. Each record
// is "SUM PATH" and a NUL, where SUM is the SHA-256 of a file's bytes or a link's target, or "gone".
func (c changes) manifest() (records string, count int) {
	var out strings.Builder
	recorded := map[string]bool{}
	record := func(sum, name string) {
		if _, inGit := splitAtGit(name); inGit == nil && !recorded[name] {
			recorded[name] = true
			out.WriteString(sum + " " + name + "\x00")
		}
	}
	for _, written := range c.written {
		if !written.mode.IsDir() {
			record(fmt.Sprintf("%x", written.sum), written.path)
		}
	}
	for _, name := range c.removed {
		record("gone", name)
	}
	return out.String(), len(recorded)
}

func (c changes) removals() string {
	var out strings.Builder
	for _, name := range c.removed {
		out.WriteString(name + "\x00")
	}
	return out.String()
}

// pack writes what the hook wrote as a tar archive, under the workspace's names.
func (s *stage) pack(w io.Writer, written []change) error {
	archive := tar.NewWriter(w)
	for _, entry := range written {
		header := &tar.Header{Name: entry.path, Mode: int64(entry.mode.Perm()), Typeflag: tar.TypeReg, Size: entry.size, Format: tar.FormatGNU}
		switch entry.mode.Type() {
		case fs.ModeDir:
			header.Typeflag = tar.TypeDir
		case fs.ModeSymlink:
			header.Typeflag, header.Linkname = tar.TypeSymlink, entry.target
		}
		if err := archive.WriteHeader(header); err != nil {
			return err
		}
		if entry.size > 0 {
			if err := s.copyFile(archive, entry.host); err != nil {
				return err
			}
		}
	}
	return archive.Close()
}

func (s *stage) copyFile(w io.Writer, host string) error {
	file, err := s.root.Open(host)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = io.Copy(w, file)
	return err
}
