// Package hook runs a profile's script on the host, in a private copy of a checkout, and applies
// what it changed there to the workspace.
package hook

import (
	"bufio"
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"

	"pinbox/backend/box"
	"pinbox/backend/docker"
	"pinbox/backend/excerpt"
	"pinbox/backend/fault"
	"pinbox/backend/home"
	"pinbox/backend/lock"
	"pinbox/backend/profile"
)

const exportScript = "tar --create --sort=name --hard-dereference --blocking-factor=256 --file - ."

//go:embed apply.sh
var applyScript string

// Workspace runs a bash script in a workspace's folder, in a container with no token, and returns
// the script's exit code.
type Workspace func(ctx context.Context, script string, args []string, streams docker.Streams) (int, error)

func (w Workspace) run(ctx context.Context, script string, args []string, stdin io.Reader, stdout io.Writer) error {
	var complaints excerpt.Tail
	code, err := w(ctx, script, args, docker.Streams{Stdin: stdin, Stdout: stdout, Stderr: &complaints})
	if err != nil || code == 0 {
		return err
	}
	if fault.IsDiskFull(string(complaints)) {
		return docker.ErrDiskFull
	}
	return fault.New(fault.Failed, "hook_not_applied", "The workspace could not be copied to or from the hook.", "Retry.").WithDetails(complaints.Lines()...)
}

// Runner runs one installation's hooks.
type Runner struct {
	files   profile.Files
	staging string
	locks   lock.Dir
}

// NewRunner returns the runner.
func NewRunner(folders home.Folders) Runner {
	return Runner{files: profile.Files(folders.Config), staging: filepath.Join(folders.Data, "staging"), locks: lock.In(folders)}
}

// Run runs the sandbox's hook. After an error the workspace may be partly changed, and is discarded.
func (r Runner) Run(ctx context.Context, sandbox box.Sandbox, workspace Workspace, report box.Reporter) (box.HookResult, error) {
	// A hook may well run git, which obeys whatever a sandbox left in .git.
	if sandbox.Used || sandbox.ForkOf != "" {
		return box.HookResult{}, fault.New(fault.Conflict, "hook_refused", "A hook runs only on a fresh checkout.", "Create a new sandbox.")
	}
	scratch, discard, err := r.scratch(ctx, sandbox.ID)
	if err != nil {
		return box.HookResult{}, err
	}
	defer discard()
	script, err := r.loadScript(sandbox.Plan.Hook, scratch)
	if err != nil {
		return box.HookResult{}, err
	}
	copied, err := newStage(filepath.Join(scratch, "workspace"), speller(runtime.GOOS))
	if err != nil {
		return box.HookResult{}, err
	}
	defer copied.root.Close()

	report.Note("copying")
	if err := copied.fill(ctx, workspace); err != nil {
		return box.HookResult{}, err
	}
	report.Note(script.label)
	if err := script.run(ctx, copied.dir, sandbox, report.Log); err != nil {
		return box.HookResult{}, err
	}
	found, err := copied.compare()
	if err != nil {
		return box.HookResult{}, err
	}
	copied.warnOfUnseen(found, report)
	changed, err := copied.apply(ctx, workspace, found, filepath.Join(scratch, "changes.tar"))
	report.Note(fmt.Sprintf("%d changed", changed))
	return box.HookResult{Changed: changed}, err
}

// scratch makes a private folder, and clears away those of runs that were killed.
func (r Runner) scratch(ctx context.Context, id string) (dir string, discard func(), err error) {
	earlier, _ := os.ReadDir(r.staging)
	for _, entry := range earlier {
		if !r.locks.Held(lockName(entry.Name())) {
			_ = removeTree(filepath.Join(r.staging, entry.Name()))
		}
	}
	release, err := r.locks.Exclusive(ctx, lockName(id))
	if err != nil {
		return "", nil, err
	}
	dir = filepath.Join(r.staging, id)
	discard = func() {
		_ = removeTree(dir)
		release()
		r.locks.Forget(lockName(id))
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		discard()
		return "", nil, err
	}
	// With no link in its path, the folder is what $(pwd -P) says in the hook.
	resolved, _ := filepath.EvalSymlinks(dir)
	return cmp.Or(resolved, dir), discard, nil
}

func lockName(id string) string { return "hook-" + id }

func (s *stage) fill(ctx context.Context, workspace Workspace) error {
	reader, writer := io.Pipe()
	defer reader.Close()
	go func() { writer.CloseWithError(workspace.run(ctx, exportScript, nil, nil, writer)) }()
	if err := s.extract(bufio.NewReaderSize(reader, 128<<10)); err != nil {
		return err
	}
	// An archive that looks whole may still come from a tar that failed.
	_, err := io.Copy(io.Discard, reader)
	return err
}

func (s *stage) apply(ctx context.Context, workspace Workspace, found changes, archivePath string) (changed int, err error) {
	archive, err := os.Create(archivePath)
	if err != nil {
		return 0, err
	}
	defer archive.Close()
	if err := s.pack(archive, found.written); err != nil {
		return 0, err
	}
	size, err := archive.Seek(0, io.SeekCurrent)
	if err != nil {
		return 0, err
	}
	// The copy is not needed from here on, and a large one takes a while to remove.
	var removing sync.WaitGroup
	defer removing.Wait()
	removing.Go(func() { _ = removeTree(s.dir) })
	removals := found.removals()
	manifest, changed := found.manifest()
	// Lengths, because not every engine passes on the end of stdin.
	lengths := []string{strconv.Itoa(len(removals)), strconv.Itoa(len(manifest)), strconv.FormatInt(size, 10)}
	parts := io.MultiReader(strings.NewReader(removals+manifest), io.NewSectionReader(archive, 0, size))
	return changed, workspace.run(ctx, applyScript, lengths, parts, nil)
}

func (s *stage) warnOfUnseen(found changes, report box.Reporter) {
	const shown = 5
	var left []string
	for _, name := range s.unseen {
		if !slices.ContainsFunc(found.removed, func(gone string) bool { return gone == name || strings.HasPrefix(name, gone+"/") }) {
			left = append(left, name)
		}
	}
	if len(left) == 0 {
		return
	}
	names := strings.Join(left[:min(len(left), shown)], ", ")
	if len(left) > shown {
		names += fmt.Sprintf(" and %d more", len(left)-shown)
	}
	report.Warn(box.Warning{
		Code:    "hook_unseen",
		Message: "The hook did not see " + names + ": this machine's file system takes each for another path.",
		Remedy:  "They are in the workspace unchanged. To show them to the hook, keep PINBOX_HOME on a case-sensitive disk.",
	})
}
