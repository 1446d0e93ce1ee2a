package work

import (
	"archive/tar"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"time"

	"al.essio.dev/pkg/shellescape"

	"pinbox/backend/box"
	"pinbox/backend/fault"
	"pinbox/backend/hostcmd"
)

// Format is the kind of file that an export writes.
type Format string

// The formats.
const (
	// Bundle holds every branch, stash and commit, and the uncommitted work as one more commit.
	Bundle Format = "bundle"
	// Patch holds the difference between the pin and the files, those of submodules too.
	Patch Format = "patch"
)

// lfsSuffix ends the name of the archive that holds an export's LFS objects.
const lfsSuffix = ".lfs.tar"

var lfsFrame = regexp.MustCompile(`^([0-9a-f]{64}) (missing|[0-9]{1,10})\n$`)

// ExportRequest says what to write and where.
type ExportRequest struct {
	Format Format
	// Path is the file to write. Stream takes its place if it is set.
	Path      string
	Stream    io.Writer
	Overwrite bool
}

// Export is what was written.
type Export struct {
	Format Format `json:"format"`
	Path   string `json:"path"`
	// LFSPath is a tar archive of new LFS objects, to unpack in .git, if there were any.
	LFSPath string `json:"lfs_path,omitempty"`
	// LeftOut lists the unsaved work that this format cannot hold.
	LeftOut []string `json:"left_out"`
	// Apply are the commands that bring the work into a clone that has the pin.
	Apply []string `json:"apply"`
}

// Export writes the sandbox's work since the pin, uncommitted work included. A file appears whole
// or not at all.
func (d *Desk) Export(ctx context.Context, sandbox box.Sandbox, request ExportRequest) (Export, error) {
	var err error
	if request.Path, err = filepath.Abs(request.Path); err != nil {
		return Export{}, err
	}
	return d.helper(sandbox, readOnly).export(ctx, sandbox, request)
}

func (run runner) export(ctx context.Context, sandbox box.Sandbox, request ExportRequest) (Export, error) {
	result := Export{Format: request.Format, Path: request.Path, LeftOut: []string{}}
	if request.Format != Bundle && request.Format != Patch {
		return result, fault.New(fault.Invalid, "export_format", fmt.Sprintf("%q is not a format.", request.Format), "Use bundle or patch.")
	}
	main, objects := draft{path: request.Path, overwrite: request.Overwrite}, draft{path: request.Path + lfsSuffix, overwrite: request.Overwrite}
	defer main.discard()
	defer objects.discard()
	content, objectsTo := io.Writer(&main), io.Writer(&objects)
	if request.Stream != nil {
		content, objectsTo = request.Stream, io.Discard
	} else if err := main.open(); err != nil {
		return result, err
	}
	name, email := hostcmd.GitIdentity(ctx)
	args := slices.Concat([]string{string(request.Format), cmp.Or(name, "Pinbox"), cmp.Or(email, "pinbox@invalid")}, checkedOut(sandbox))
	stored := 0
	err := run.report(ctx, transferLimit, exportScript.with(args...), func(r *records) error {
		return r.each(func(kind string) {
			switch kind {
			case "unsaved":
				if found := readFinding(r); !request.Format.holds(found, sandbox) && len(result.LeftOut) < maxFindings {
					result.LeftOut = append(result.LeftOut, found.String())
				}
			case "content":
				if stored, r.err = archiveLFS(objectsTo, r); r.err == nil {
					r.err = copyBounded(content, r)
				}
			case "empty":
				r.err = errNothingToExport.WithDetails(result.LeftOut...)
			default:
				r.require(false)
			}
		})
	})
	if err != nil {
		return result, err
	}
	if request.Stream != nil {
		if stored > 0 {
			result.LeftOut = append(result.LeftOut, "the content of "+Counted(stored, "LFS file"))
		}
		return result, nil
	}
	if stored > 0 {
		result.LFSPath = objects.path
		result.Apply = []string{"tar -xf " + shellescape.Quote(objects.path) + " -C .git"}
	}
	if request.Format == Bundle {
		result.Apply = append(result.Apply, "git fetch "+shellescape.Quote(main.path)+" 'refs/heads/*:refs/remotes/"+sandbox.Name+"/*'",
			"git merge "+sandbox.Name+"/pinbox-export")
	} else {
		result.Apply = append(result.Apply, "git apply "+shellescape.Quote(main.path))
	}
	if err := objects.finish(); err != nil {
		return result, err
	}
	return result, main.finish()
}

func (f Format) holds(found finding, sandbox box.Sandbox) bool {
	if f == Bundle {
		return !found.isNested()
	}
	inSubmodule := sandbox.Workspace != nil && slices.ContainsFunc(sandbox.Workspace.Contents.Submodules,
		func(s box.Submodule) bool { return s.Path+"/" == found.folder })
	return (found.isFile() || found.kind == "head") && (inSubmodule || !found.isNested())
}

// archiveLFS turns what send_lfs wrote into a tar archive, which it starts only if there is an object.
func archiveLFS(w io.Writer, r *records) (stored int, err error) {
	archive := tar.NewWriter(w)
	for total := int64(0); total < maxStream; {
		line, _ := r.ReadSlice('\n')
		if string(line) == "end\n" {
			if stored == 0 {
				return 0, nil
			}
			return stored, archive.Close()
		}
		frame := lfsFrame.FindStringSubmatch(string(line))
		if frame == nil {
			return 0, errGarbled
		}
		size, missing := strconv.ParseInt(frame[2], 10, 64)
		if missing != nil {
			continue
		}
		id := frame[1]
		header := tar.Header{Name: "lfs/objects/" + id[:2] + "/" + id[2:4] + "/" + id, Mode: 0o644, Size: size, ModTime: time.Now()}
		if err := archive.WriteHeader(&header); err != nil {
			return 0, err
		}
		if _, err := io.CopyN(archive, r, size); err != nil {
			return 0, err
		}
		stored, total = stored+1, total+size
	}
	return 0, errTooMuch
}

// draft is a file that gets its name only when it is finished.
type draft struct {
	path      string
	overwrite bool
	file      *os.File
}

func (d *draft) open() error {
	if d.file != nil {
		return nil
	}
	if info, err := os.Lstat(d.path); err == nil && (!d.overwrite || !info.Mode().IsRegular()) {
		return fault.New(fault.Conflict, "export_exists", d.path+" already exists.", "Choose another name, or replace a file with --force.")
	}
	var err error
	d.file, err = os.CreateTemp(filepath.Dir(d.path), ".pinbox-export-*")
	if problem, ok := errors.AsType[*fs.PathError](err); ok {
		return fault.New(fault.Invalid, "export_path", fmt.Sprintf("%s cannot be written: %v.", d.path, problem.Err), "Choose another place.")
	}
	return err
}

func (d *draft) Write(p []byte) (int, error) {
	if err := d.open(); err != nil {
		return 0, err
	}
	return d.file.Write(p)
}

func (d *draft) finish() error {
	if d.file == nil {
		return nil
	}
	if err := errors.Join(d.file.Sync(), d.file.Close()); err != nil {
		return err
	}
	return os.Rename(d.file.Name(), d.path)
}

func (d *draft) discard() {
	if d.file != nil {
		_ = d.file.Close()
		_ = os.Remove(d.file.Name())
	}
}
