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

// What a path in the sandbox is, as the exit code of kindScript.
const (
	isFolder = iota
	isFile
	isNew
	hasNoParent
)

const kindScript = `[ -d "$1" ] && exit 0; [ -e "$1" ] && exit 1; [ -d "${1%/*}/" ] && exit 2; exit 3`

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
	kind, err := script(ctx, target, process.Streams{}, hasNoParent, kindScript, to)
	if err != nil {
		return Report{}, err
	}
	folder, name := path.Dir(to), path.Base(to)
	switch {
	case kind == isFolder:
		folder, name = to, ownName(filepath.ToSlash(source))
	case kind == hasNoParent:
		return Report{}, notFound("folder "+folder, "in the sandbox")
	case kind == isFile && info.IsDir():
		return Report{}, clash(to, "a file")
	case strings.HasSuffix(destination, "/") && !info.IsDir():
		return Report{}, notFound("folder "+to, "in the sandbox")
	}

	report := Report{Path: path.Join(folder, name)}
	archive, packer := io.Pipe()
	packed := make(chan error, 1)
	go func() {
		err := pack(packer, resolved, name, &report)
		packer.CloseWithError(err)
		packed <- err
	}()
	_, err = script(ctx, target, process.Streams{Stdin: archive}, 0,
		`cd "$1" && exec `+tarProgram+` -xf - -b 512 -B --no-same-owner --keep-directory-symlink --warning=no-timestamp`, folder)
	archive.Close()
	if packErr := <-packed; packErr != nil && !errors.Is(packErr, io.ErrClosedPipe) {
		return report, hostFault(packErr)
	}
	return report, err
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
