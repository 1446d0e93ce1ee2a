// Package transfer copies files between the host and a sandbox, as tar streams. The sandbox's side
// runs as its user. The host's side trusts nothing in the stream.
//
// Paths mean what they do to cp -R: a copy goes inside a destination that is a folder, or else takes
// the destination's name, and a source that ends in /. stands for a folder's contents.
package transfer

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"pinbox/backend/access/process"
	"pinbox/backend/box"
	"pinbox/backend/fault"
)

const (
	maxSkipped = 100
	bufferSize = 256 << 10
	tarProgram = process.Tools + "/tar"
)

// Report says what a copy did.
type Report struct {
	// Path is where the copy is.
	Path  string `json:"path"`
	Files int    `json:"files"`
	Bytes int64  `json:"bytes"`
	// Skipped names the first things that were left out, each with the reason.
	Skipped []string `json:"skipped"`
}

func (r *Report) skip(name, reason string) {
	if len(r.Skipped) < maxSkipped {
		r.Skipped = append(r.Skipped, name+": "+reason)
	} else {
		r.Skipped = append(r.Skipped[:maxSkipped], "and more")
	}
}

// inSandbox makes a path absolute.
func inSandbox(target process.Target, name string) string {
	if rest, ok := strings.CutPrefix(name+"/", "~/"); ok {
		return path.Join(target.Shell.Home, rest)
	}
	if path.IsAbs(name) {
		return path.Clean(name)
	}
	return path.Join(box.WorkspaceDir, name)
}

// onHost gives ~ its meaning where no shell has.
func onHost(name string) (string, error) {
	if name == "" {
		return "", fault.New(fault.Invalid, "path_missing", "The path on this computer is empty.", "Name a file or a folder.")
	}
	if !strings.HasPrefix(filepath.ToSlash(name)+"/", "~/") {
		return name, nil
	}
	home, err := os.UserHomeDir()
	return home + name[1:], err
}

// ownName is the name that a copy of source gets inside a folder, or "" for a folder's contents.
func ownName(source string) string {
	if name := path.Base(source); name != "." && name != ".." && name != "/" && name != "~" {
		return name
	}
	return ""
}

// script runs sh on a path in the sandbox. Exit code 1 stands for missing.
func script(ctx context.Context, target process.Target, streams process.Streams, missing error, text, name string) error {
	stderr := process.NewComplaint()
	streams.Stderr = &stderr
	code, err := target.Run(ctx, process.Command{
		Args: []string{"/bin/sh", "-c", text, "cp", name}, Env: []string{"TAR_OPTIONS="}, Streams: streams,
	})
	switch {
	case err != nil || code == 0:
		return err
	case code == 1:
		return missing
	}
	return fault.New(fault.Failed, "copy_failed", "The sandbox could not copy everything.",
		"Check the path, and that the sandbox's user may use it.").WithDetails(stderr.Lines()...)
}

func notFound(name, where string) error {
	return fault.New(fault.NotFound, "path_not_found", fmt.Sprintf("There is no %s %s.", name, where),
		"Check the path. In a sandbox, a relative path starts at "+box.WorkspaceDir+".")
}

func clash(name, is string) error {
	return fault.New(fault.Conflict, "copy_clash", fmt.Sprintf("%s is %s, and the copy is not.", name, is), "Choose another destination.")
}

// hostFault explains a failure of the host's file system.
func hostFault(err error) error {
	failed, ok := errors.AsType[*fs.PathError](err)
	switch {
	case !ok || fault.IsDiskFull(err.Error()):
		return err
	case errors.Is(err, fs.ErrNotExist):
		return notFound(failed.Path, "on this computer")
	}
	return fault.New(fault.Failed, "copy_failed", fmt.Sprintf("Pinbox cannot use %s: %v.", failed.Path, failed.Err),
		"Check the path and its permissions.")
}
