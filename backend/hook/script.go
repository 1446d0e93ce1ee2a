package hook

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"pinbox/backend/box"
	"pinbox/backend/excerpt"
	"pinbox/backend/fault"
	"pinbox/backend/hostcmd"
	"pinbox/backend/profile"
	"pinbox/backend/secret"
)

const (
	defaultTimeout  = 10 * time.Minute
	timeoutVariable = "PINBOX_HOOK_TIMEOUT"
)

// script is a hook, ready to run.
type script struct {
	label   string
	command []string
	timeout time.Duration
}

// loadScript reads the #! line itself, so that a hook needs no execute bit and works on Windows.
func (r Runner) loadScript(name, scratch string) (script, error) {
	s := script{label: profile.Hooks.Label(name), timeout: defaultTimeout}
	if setting := os.Getenv(timeoutVariable); setting != "" {
		if s.timeout, _ = time.ParseDuration(setting); s.timeout <= 0 {
			return s, fault.New(fault.Invalid, "hook_timeout_invalid", timeoutVariable+" is not a length of time.", "Set it to one such as 90s or 30m.")
		}
	}
	file, err := r.files.Path(profile.Hooks, name)
	if err != nil {
		return s, err
	}
	saved, err := r.files.Read(profile.Hooks, name)
	if err != nil {
		return s, err
	}
	text, err := r.files.Text(profile.Hooks, name)
	if err != nil {
		return s, err
	}
	extension := strings.ToLower(path.Ext(name))
	firstLine, _, _ := strings.Cut(text, "\n")
	switch interpreter, named := strings.CutPrefix(firstLine, "#!"); {
	case named && strings.TrimSpace(interpreter) != "":
		s.command = findInterpreter(strings.Fields(interpreter))
	case extension == ".ps1":
		s.command = []string{powerShell, "-NoProfile", "-NonInteractive", "-ExecutionPolicy", "Bypass", "-File", file}
		return s, nil
	case extension == ".cmd" || extension == ".bat" || strings.Contains(text, "\x00"):
		s.command = []string{file}
		return s, nil
	default:
		s.command = findInterpreter([]string{"/bin/sh"})
	}
	// With CRLF, `rm -f secret` would remove "secret\r" and succeed.
	if text != string(saved) {
		file = filepath.Join(scratch, "script"+extension)
		err = os.WriteFile(file, []byte(text), 0o600)
	}
	s.command = append(s.command, file)
	return s, err
}

// findInterpreter turns a Unix path into a program's name on Windows.
func findInterpreter(words []string) []string {
	if runtime.GOOS != "windows" {
		return words
	}
	for len(words) > 1 && (path.Base(words[0]) == "env" || words[0] == "-S") {
		words = words[1:]
	}
	words[0] = path.Base(words[0])
	// Git's shells are not on PATH, and the bash that is there belongs to WSL.
	if git, err := hostcmd.Find("git"); err == nil {
		if shell, err := exec.LookPath(filepath.Join(git, "..", "..", "bin", words[0])); err == nil {
			words[0] = shell
		}
	}
	return words
}

func (s script) run(ctx context.Context, dir string, sandbox box.Sandbox, log io.Writer) error {
	limited, cancel := context.WithTimeout(ctx, s.timeout)
	defer cancel()
	command, err := hostcmd.Command(limited, s.command[0], s.command[1:]...)
	if err != nil {
		return fault.New(fault.Failed, "hook_failed", fmt.Sprintf("%s needs %s, which is not installed or not executable.", s.label, s.command[0]),
			"Install it, or change the hook's first line.")
	}
	var output excerpt.Tail
	command.Dir, command.Env = dir, environment(command.Env, dir, sandbox)
	command.Stdout = io.MultiWriter(&output, log)
	command.Stderr = command.Stdout
	err = runWithChildren(command)
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case limited.Err() != nil:
		return fault.New(fault.Failed, "hook_timeout", fmt.Sprintf("%s did not finish in %s.", s.label, s.timeout),
			"Make it faster, or set "+timeoutVariable+" to a longer time.").WithDetails(output.Lines()...)
	case errors.Is(err, exec.ErrWaitDelay):
		// That process may have been the one stripping files.
		return fault.New(fault.Failed, "hook_failed", s.label+" ended with a process still running.",
			"Have it wait for what it starts.").WithDetails(output.Lines()...)
	case err != nil:
		return fault.New(fault.Failed, "hook_failed", fmt.Sprintf("%s failed: %v.", s.label, err), "Mend the hook and retry.").WithDetails(output.Lines()...)
	}
	return nil
}

// environment is the user's, less every token and whatever would point git elsewhere.
func environment(inherited []string, dir string, sandbox box.Sandbox) []string {
	var tokens []string
	kept := slices.DeleteFunc(inherited, func(entry string) bool {
		name, value, _ := strings.Cut(entry, "=")
		name = strings.ToUpper(name)
		isToken := strings.HasSuffix(name, "_PAT") || containsAny(name, "TOKEN", "PASSWORD", "SECRET")
		if isToken && len(value) >= 16 {
			tokens = append(tokens, value)
		}
		return isToken || strings.HasPrefix(name, "GIT_") || strings.Contains(name, "ASKPASS") || name == "PWD"
	})
	kept = slices.DeleteFunc(kept, func(entry string) bool {
		_, value, _ := strings.Cut(entry, "=")
		return containsAny(value, tokens...) || secret.LooksLikeToken(value)
	})
	return append(kept,
		"PWD="+dir,
		"PINBOX_WORKSPACE="+dir,
		"PINBOX_SANDBOX="+sandbox.Name,
		"PINBOX_REPO="+sandbox.Pin.Repo.String(),
		"PINBOX_REF="+sandbox.Pin.Ref,
		"PINBOX_COMMIT="+sandbox.Pin.Commit,
		// A repository can commit a bare one, whose config git would obey in that folder.
		"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=safe.bareRepository", "GIT_CONFIG_VALUE_0=explicit",
	)
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}
