package transfer

import (
	"archive/tar"
	"bytes"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"pinbox/backend/fault"
)

func archiveOf(headers ...tar.Header) *bytes.Buffer {
	var archive bytes.Buffer
	writer := tar.NewWriter(&archive)
	for _, header := range headers {
		if header.Typeflag == tar.TypeReg {
			header.Size = int64(len("theirs"))
		}
		header.Mode = 0o6755
		if writer.WriteHeader(&header) == nil && header.Size > 0 {
			_, _ = writer.Write([]byte("theirs"))
		}
	}
	writer.Close()
	return &archive
}

var top = tar.Header{Name: "./", Typeflag: tar.TypeDir}

func file(name string) tar.Header { return tar.Header{Name: name, Typeflag: tar.TypeReg} }

// scene makes a destination that has a repository and links of the user's own, beside other files.
func scene(t interface{ Fatal(...any) }, dir string) (destination string) {
	destination = filepath.Join(dir, "to")
	for _, err := range []error{
		os.MkdirAll(filepath.Join(destination, ".git"), 0o755), os.WriteFile(filepath.Join(dir, "a"), []byte("mine"), 0o644),
		os.Symlink("..", filepath.Join(destination, "up")), os.Symlink("../a", filepath.Join(destination, "alias")),
		os.Link(filepath.Join(dir, "a"), filepath.Join(destination, "twin")),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	return destination
}

// guarded describes all that a copy must not change.
func guarded(dir string) map[string]string {
	files := map[string]string{}
	_ = filepath.WalkDir(dir, func(name string, entry fs.DirEntry, _ error) error {
		if below, inside := strings.CutPrefix(name, filepath.Join(dir, "to")+"/"); !inside || strings.Contains(strings.ToLower(below), ".git") {
			content, _ := os.ReadFile(name)
			files[name] = entry.Type().String() + string(content)
		}
		return nil
	})
	return files
}

func TestNoArchiveLeavesItsDestinationOrTouchesGit(t *testing.T) {
	base := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		dir, _ := os.MkdirTemp(base, "")
		destination := scene(t, dir)
		path := rapid.Map(rapid.SliceOfN(rapid.SampledFrom([]string{"a", "b", "..", ".", ".git", ".GIT", "up", "alias", "twin", dir}), 1, 2),
			func(parts []string) string { return strings.Join(parts, "/") })
		headers := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) tar.Header {
			kind := rapid.SampledFrom([]byte{tar.TypeReg, tar.TypeDir, tar.TypeSymlink, tar.TypeLink, tar.TypeFifo}).Draw(t, "kind")
			return tar.Header{Name: path.Draw(t, "name"), Typeflag: kind, Linkname: path.Draw(t, "link")}
		}), 0, 6).Draw(t, "entries")
		before := guarded(dir)

		_, _ = extract(archiveOf(append([]tar.Header{top}, headers...)...), "", destination, false)

		if after := guarded(dir); !maps.Equal(before, after) {
			t.Fatalf("%v became %v", before, after)
		}
	})
}

func TestRefusesToWriteThroughALink(t *testing.T) {
	link := tar.Header{Name: "door", Typeflag: tar.TypeSymlink, Linkname: ".git"}
	for want, headers := range map[string][]tar.Header{
		"copy_unsafe": {top, link, file("door/config")},
		"copy_clash":  {top, link, {Name: "door", Typeflag: tar.TypeDir}, file("door/config")},
	} {
		destination := scene(t, t.TempDir())
		_, err := extract(archiveOf(headers...), "", destination, false)
		if written, _ := os.ReadDir(filepath.Join(destination, ".git")); fault.Code(err) != want || len(written) > 0 {
			t.Errorf("got %v and wrote %v, want %s", err, written, want)
		}
	}
}

func TestOneFileIsAllThatASingleFileCopyWrites(t *testing.T) {
	dir := t.TempDir()
	_, err := extract(archiveOf(file(".bashrc"), file("more")), "asked", dir, false)
	written, _ := os.ReadDir(dir)
	if info, _ := os.Stat(filepath.Join(dir, "asked")); fault.Code(err) != "copy_unsafe" || len(written) != 1 || info.Mode()&^fs.ModePerm != 0 {
		t.Errorf("got %v and wrote %v", err, written)
	}
}

func TestACutCopyKeepsTheOldFile(t *testing.T) {
	dir := t.TempDir()
	scene(t, dir)
	before := guarded(dir)
	if _, err := extract(bytes.NewReader(archiveOf(file("a")).Bytes()[:515]), "a", dir, false); err == nil || !maps.Equal(guarded(dir), before) {
		t.Errorf("got %v and left %v", err, guarded(dir))
	}
}

func TestLinksAndGitNames(t *testing.T) {
	for link, want := range map[string]bool{"a": true, "../a/b": true, "./..": true, "../..": false, "a/..": false, "/a": false} {
		if staysInside(link, 1) != want {
			t.Errorf("staysInside(%q) is not %v", link, want)
		}
	}
	for name, want := range map[string]bool{".Git": true, ".git .": true, "GIT~1": true, ".g\u200cit": true, ".github": false, "git": false} {
		if isGitName(name) != want {
			t.Errorf("isGitName(%q) is not %v", name, want)
		}
	}
}
