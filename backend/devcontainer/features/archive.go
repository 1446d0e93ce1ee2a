package features

import (
	"archive/tar"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
)

const (
	maxArchiveBytes = 100 << 20
	maxSpecBytes    = 1 << 20
)

var errTooLarge = fmt.Errorf("it is larger than %d MB", maxArchiveBytes>>20)

// Archive is a Feature's tar file, perhaps compressed. It waits for the build in a temporary file.
type Archive struct {
	file   *os.File
	size   int64
	digest string
}

func newArchive() (*Archive, error) {
	file, err := os.CreateTemp("", "pinbox-feature-")
	if err != nil {
		return nil, err
	}
	_ = os.Remove(file.Name()) // So that a crash leaves nothing. Windows refuses, and waits for Close.
	return &Archive{file: file}, nil
}

func (a *Archive) fill(from io.Reader) (err error) {
	hash := sha256.New()
	if a.size, err = io.Copy(io.MultiWriter(a.file, hash), io.LimitReader(from, maxArchiveBytes+1)); a.size > maxArchiveBytes {
		return errTooLarge
	}
	a.digest = fmt.Sprintf("%x", hash.Sum(nil))
	return err
}

func (a *Archive) content() io.Reader { return io.NewSectionReader(a.file, 0, a.size) }

// AddTo writes the archive into another, as one file.
func (a *Archive) AddTo(outer *tar.Writer, name string) error {
	if err := outer.WriteHeader(&tar.Header{Name: name, Mode: 0o755, Size: a.size}); err != nil {
		return err
	}
	_, err := io.Copy(outer, a.content())
	return err
}

// Close removes the file.
func (a *Archive) Close() {
	_ = a.file.Close()
	_ = os.Remove(a.file.Name())
}

func (a *Archive) readSpec() ([]byte, error) {
	stream := a.content()
	if unzipped, err := gzip.NewReader(a.content()); err == nil {
		stream = io.LimitReader(unzipped, 10*maxArchiveBytes)
	}
	for files := tar.NewReader(stream); ; {
		header, err := files.Next()
		if err != nil {
			return nil, errors.New("it has no " + SpecFile)
		}
		if path.Clean(header.Name) == SpecFile {
			return io.ReadAll(io.LimitReader(files, maxSpecBytes))
		}
	}
}
