package lab

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"pinbox/backend/lab/engine"
)

// hangLimit turns a hang into a failure that names the command.
const hangLimit = 10 * time.Minute

// Result is how a command ended.
type Result struct {
	Stdout, Stderr string
	Code           int
}

func (r Result) String() string {
	return fmt.Sprintf("exit code %d\nstdout: %s\nstderr: %s", r.Code, r.Stdout, r.Stderr)
}

// Command prepares a program to run in the world. The name "pinbox" is the CLI built from this tree.
func (w *World) Command(name string, args ...string) *exec.Cmd {
	w.t.Helper()
	if name == "pinbox" {
		name = w.CLI()
	}
	cmd := exec.Command(name, args...)
	cmd.Dir, cmd.Env = w.Dir, w.Env()
	return cmd
}

// Run runs a prepared command to its end. Only a failure to start fails the test.
func (w *World) Run(cmd *exec.Cmd) Result {
	w.t.Helper()
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = &stdout, &stderr, 5*time.Second
	w.check(cmd.Start())
	watchdog := time.AfterFunc(hangLimit, func() { _ = cmd.Process.Kill() })
	err := cmd.Wait()
	if !watchdog.Stop() {
		w.t.Fatalf("%s hung\n%s%s", cmd, &stdout, &stderr)
	}
	if _, exited := errors.AsType[*exec.ExitError](err); !exited {
		w.check(err)
	}
	return Result{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// Start starts a prepared command, which is killed when the world ends.
func (w *World) Start(cmd *exec.Cmd) {
	w.t.Helper()
	cmd.WaitDelay = time.Second
	w.check(cmd.Start())
	w.t.Cleanup(func() {
		// Both fail if the test has ended it already.
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
}

// Eventually waits up to a minute for done to be true, and fails the test with what otherwise.
func (w *World) Eventually(what string, done func() bool) {
	w.t.Helper()
	if !engine.Eventually(time.Minute, done) {
		w.t.Fatalf("still waiting for %s", what)
	}
}

// Must runs a program, fails the test unless it succeeds, and returns its stdout without surrounding space.
func (w *World) Must(name string, args ...string) string {
	w.t.Helper()
	result := w.Run(w.Command(name, args...))
	if result.Code != 0 {
		w.t.Fatalf("%s %s: %s", name, strings.Join(args, " "), result)
	}
	return strings.TrimSpace(result.Stdout)
}

// Pinbox runs the CLI.
func (w *World) Pinbox(args ...string) Result {
	w.t.Helper()
	return w.Run(w.Command("pinbox", args...))
}

// MustPinbox is Must for the CLI.
func (w *World) MustPinbox(args ...string) string {
	w.t.Helper()
	return w.Must("pinbox", args...)
}

// Shell runs a script with sh in a sandbox, as Must does.
func (w *World) Shell(sandbox, script string) string {
	w.t.Helper()
	return w.MustPinbox("exec", sandbox, "--", "sh", "-c", script)
}

// CLI returns the path of the CLI, which is built once for each process.
func (w *World) CLI() string {
	w.t.Helper()
	path, err := buildCLI()
	w.check(err)
	return path
}

var buildCLI = sync.OnceValues(func() (string, error) { return Build("./app/cmd/pinbox", "CGO_ENABLED=0") })

// startDir is inside the module, whatever a test later changes to.
var startDir, _ = os.Getwd()

// Root returns the module's folder.
var Root = sync.OnceValues(func() (string, error) {
	return goCommand(startDir, nil, "list", "-m", "-f", "{{.Dir}}")
})

// GoRoot returns the Go installation's folder, a real source tree that every developer has.
func GoRoot() (string, error) { return goCommand(startDir, nil, "env", "GOROOT") }

// Build builds one of the module's programs with extra variables, and returns
// its path. The path is stable, so that an unchanged program is not linked again.
func Build(pkg string, env ...string) (string, error) {
	root, err := Root()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(root, "build", "tools", "lab-bin", strings.ReplaceAll(strings.Join(env, "-"), "=", "-"))
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", err
	}
	lock := flock.New(filepath.Join(dir, ".lock"))
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer lock.Close()
	_, err = goCommand(root, env, "build", "-buildvcs=false", "-o", dir+string(filepath.Separator), pkg)
	return filepath.Join(dir, filepath.Base(pkg)), err
}

func goCommand(dir string, env []string, args ...string) (string, error) {
	var stderr bytes.Buffer
	cmd := exec.Command("go", args...)
	cmd.Dir, cmd.Env, cmd.Stderr = dir, slices.Concat(startEnv, env), &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("go %s: %w\n%s", strings.Join(args, " "), err, &stderr)
	}
	return strings.TrimSpace(string(out)), nil
}
