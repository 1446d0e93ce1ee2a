package access

import (
	"archive/tar"
	"bytes"
	"os"
	"path/filepath"
	"testing"
)

func (v visit) testCopy(t *testing.T) {
	in := v.name + ":"
	v.Must("sh", "-c", `mkdir -p src/empty back && echo one >'src/-a é.txt' && echo two >src/run && chmod 755 src/run &&
		ln -s run src/link && ln -s "$PWD/back" src/away`)

	v.MustPinbox("cp", "src", in)
	v.MustPinbox("cp", "src/run", in+"~/renamed")
	equal(t, v.Shell(v.name, `find src ~/renamed ! -user "$(id -u)"; cat src/-a* ~/renamed; stat -c %a src/run; readlink src/link`), "one\ntwo\n755\nrun")

	result := v.Pinbox("cp", in+"src", "back")
	equal(t, result.Stderr, "left out away: a link that leads out of the copy\n")
	equal(t, v.Must("sh", "-c", "rm src/away; diff -r --no-dereference src back/src && test -x back/src/run && echo same"), "same")
	v.MustPinbox("cp", in+"src/link", "followed")
	equal(t, v.hostFile("followed"), "two\n")

	v.MustPinbox("cp", "src/.", in+"src/empty")
	result = v.Pinbox("cp", in+".", "whole")
	contains(t, result.Stderr, "left out .git: ")
	equal(t, v.hostFile("whole/README")+v.hostFile("whole/src/empty/run"), "hello\ntwo\n")
	contains(t, v.hostFile("whole/.git/HEAD"), "no such file")
	v.MustPinbox("cp", "--with-git", in+".git", "whole")
	equal(t, v.hostFile("whole/.git/HEAD"), v.Shell(v.name, "cat .git/HEAD")+"\n")

	for _, mistake := range []struct {
		from, to string
		code     int
		says     string
	}{
		{in + "missing", ".", 3, "There is no /workspace/missing in the sandbox."},
		{"missing", in, 3, "There is no missing on this computer."},
		{"src", in + "no/such", 3, "There is no folder /workspace/no in the sandbox."},
		{"src", in + "README", 6, "/workspace/README is a file"},
		{"src", in + "/etc", 1, "Permission denied"},
		{in + "/etc/shadow", ".", 1, "Permission denied"},
		{in + ".git", ".", 4, "hooks"},
		{in + ".git/.", "bare", 4, "hooks"},
		{"src", "back", 2, "NAME:PATH"},
	} {
		result := v.Pinbox("cp", mistake.from, mistake.to)
		equal(t, result.Code, mistake.code)
		contains(t, result.Stderr, mistake.says)
	}
}

// testHostileArchive replaces the sandbox's tar, as code with sudo can.
func (v visit) testHostileArchive(t *testing.T) {
	outside := filepath.Join(v.Dir, "outside")
	v.WriteFile("outside/keep", "mine")
	v.Shell(v.name, `printf '#!/bin/sh\ncat /tmp/hostile.tar\n' | sudo tee /.pinbox/bin/tar`)
	for _, entries := range [][]tar.Header{
		{{Name: "../outside/keep"}},
		{{Name: outside + "/keep"}},
		{{Name: "./door", Typeflag: tar.TypeSymlink, Linkname: outside}, {Name: "./door/keep"}},
	} {
		var archive bytes.Buffer
		writer := tar.NewWriter(&archive)
		for _, header := range append([]tar.Header{{Name: "./", Typeflag: tar.TypeDir}}, entries...) {
			if err := writer.WriteHeader(&header); err != nil {
				t.Fatal(err)
			}
		}
		writer.Close()
		cmd := v.Command("pinbox", "exec", v.name, "--", "sh", "-c", "cat >/tmp/hostile.tar")
		cmd.Stdin = &archive
		v.Run(cmd)

		result := v.Pinbox("cp", v.name+":/tmp/.", "inside")

		equal(t, result.Code, 4)
		contains(t, result.Stderr, "not part of the copy")
		equal(t, v.hostFile("outside/keep"), "mine")
		written, _ := os.ReadDir(filepath.Join(v.Dir, "inside"))
		equal(t, len(written), 0)
	}
}
