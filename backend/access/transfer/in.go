package transfer

import (
	"archive/tar"
	"bufio"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"pinbox/backend/access/process"
)

// unpackScript prints a letter for what its argument is, which decides the names in the archive, and
// then unpacks into that folder or else its parent. It exits with 1 if there is no parent.
const unpackScript = `if [ -d "$1" ]; then kind=d; elif [ -e "$1" ]; then kind=f; else kind=n; fi
[ $kind = d ] || set -- "${1%/*}/"
[ -d "$1" ] || exit 1
cd "$1" && printf $kind && exec ` + tarProgram + ` -xf - -b 512 -B --no-same-owner --no-same-permissions --keep-directory-symlink --warning=no-timestamp
exit 2`

// In copies a file or folder of the host into a sandbox. Links inside a folder are copied as links.
func In(ctx context.Context, target process.Target, source, destination string) (Report, error) {
	source, err := onHost(source)
	if err != nil {
		return Report{}, err
	}
	resolved, err := filepath.EvalSymlinks(source)
	if err != nil {
		return Report{}, hostFault(err)
	}
	info, err := os.Stat(resolved)
	if err != nil {
		return Report{}, hostFault(err)
	}
	to := inSandbox(target, destination)
	archive, packer := io.Pipe()
	answer, stdout := io.Pipe()
	unpacked := make(chan error, 1)
	go func() {
		err := script(ctx, target, process.Streams{Stdin: archive, Stdout: stdout}, notFound("folder "+path.Dir(to), "in the sandbox"), unpackScript, to)
		stdout.Close()
		archive.Close()
		unpacked <- err
	}()
	var kind [1]byte
	_, _ = answer.Read(kind[:])
	answer.Close()

	report := Report{Path: to}
	switch {
	case kind[0] == 0:
	case kind[0] == 'd':
		name := ownName(filepath.ToSlash(source))
		report.Path = path.Join(to, name)
		err = pack(packer, resolved, name, &report)
	case kind[0] == 'f' && info.IsDir():
		err = clash(to, "a file")
	case strings.HasSuffix(destination, "/") && !info.IsDir():
		err = notFound("folder "+to, "in the sandbox")
	default:
		err = pack(packer, resolved, path.Base(to), &report)
	}
	packer.Close()
	if theirs := <-unpacked; err == nil || errors.Is(err, io.ErrClosedPipe) {
		return report, theirs
	}
	return report, hostFault(err)
}

// pack writes source as an archive whose top entry is called name.
func pack(w io.Writer, source, name string, report *Report) error {
	buffered := bufio.NewWriterSize(w, bufferSize)
	archive := tar.NewWriter(buffered)
	buffer := make([]byte, bufferSize)
	err := filepath.WalkDir(source, func(file string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		below, err := filepath.Rel(source, file)
		inArchive := path.Join(name, filepath.ToSlash(below))
		if err != nil || inArchive == "." {
			return err
		}
		if entry.Type()&^(fs.ModeDir|fs.ModeSymlink) != 0 {
			report.skip(inArchive, notPlain)
			return nil
		}
		header, err := describe(file, inArchive, entry)
		if err == nil {
			err = archive.WriteHeader(header)
		}
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		report.Files++
		report.Bytes += header.Size
		content, err := os.Open(file)
		if err != nil {
			return err
		}
		defer content.Close()
		_, err = io.CopyBuffer(archive, io.LimitReader(content, header.Size), buffer)
		return err
	})
	if err != nil {
		return err
	}
	return errors.Join(archive.Close(), buffered.Flush())
}

// describe leaves out the host's user and group.
func describe(file, name string, entry fs.DirEntry) (*tar.Header, error) {
	info, err := entry.Info()
	if err != nil {
		return nil, err
	}
	header := &tar.Header{Name: name, Mode: int64(info.Mode().Perm()), ModTime: info.ModTime()}
	switch entry.Type() {
	case fs.ModeDir:
		header.Typeflag = tar.TypeDir
	case fs.ModeSymlink:
		link, err := os.Readlink(file)
		header.Typeflag, header.Linkname = tar.TypeSymlink, filepath.ToSlash(link)
		return header, err
	default:
		header.Typeflag, header.Size = tar.TypeReg, info.Size()
	}
	return header, nil
}
