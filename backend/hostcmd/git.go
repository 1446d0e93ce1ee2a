package hostcmd

import (
	"context"
	"os"
	"os/exec"
	"slices"
	"strings"
)

// noRepository keeps git from finding one around the current folder. Git for Windows knows this name too.
const noRepository = "GIT_DIR=/dev/null"

// ghNoise are the variables that make gh log, or write anything but its answer.
var ghNoise = []string{"GH_DEBUG", "DEBUG", "GH_FORCE_TTY", "CLICOLOR_FORCE"}

var ghQuiet = []string{"GH_PROMPT_DISABLED=1", "GH_NO_UPDATE_NOTIFIER=1", "GH_TELEMETRY=0", "NO_COLOR=1"}

// FindGH returns the path of gh. GH_PATH names it, as it does for gh's extensions.
func FindGH() (string, error) {
	if path := os.Getenv("GH_PATH"); path != "" {
		return Find(path)
	}
	return Find("gh")
}

// GH prepares gh to run with no prompt, log or update check.
func GH(ctx context.Context, args ...string) (*exec.Cmd, error) {
	path, err := FindGH()
	if err != nil {
		return nil, err
	}
	command, err := Command(ctx, path, args...)
	if err != nil {
		return nil, err
	}
	command.Env = quietGH(command.Env)
	return command, nil
}

func quietGH(env []string) []string {
	return append(without(env, func(name string) bool { return slices.Contains(ghNoise, name) }), ghQuiet...)
}

// Git prepares git to run with none of the user's configuration, outside any repository, in English
// and with no prompt, so that nothing on the host changes its result or stores a credential.
func Git(ctx context.Context, args ...string) (*exec.Cmd, error) {
	command, err := UserGit(ctx, args...)
	if err != nil {
		return nil, err
	}
	env := without(command.Env, func(name string) bool {
		return strings.HasPrefix(name, "GIT_") && name != "GIT_EXEC_PATH" || name == "SSH_ASKPASS" || name == "SSLKEYLOGFILE"
	})
	command.Env = append(quietGH(env),
		"GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL=/dev/null", noRepository, "GIT_TERMINAL_PROMPT=0")
	return command, nil
}

// UserGit prepares git to run as the user's own would, for a repository that is the user's own. It
// drops only the variables that would point git at another repository.
func UserGit(ctx context.Context, args ...string) (*exec.Cmd, error) {
	command, err := Command(ctx, "git", args...)
	if err != nil {
		return nil, err
	}
	repository := []string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_NAMESPACE"}
	command.Env = append(without(command.Env, func(name string) bool { return slices.Contains(repository, name) }),
		"LC_ALL=C", "LANGUAGE=", "GIT_TERMINAL_PROMPT=0")
	killTogether(command)
	return command, nil
}

// GitIdentity returns the name and email in the user's git configuration. Either may be empty.
func GitIdentity(ctx context.Context) (name, email string) {
	command, err := UserGit(ctx, "config", "--null", "--get-regexp", `^user\.(name|email)$`)
	if err != nil {
		return "", ""
	}
	// The current folder may be an export from a sandbox, whose configuration is not the user's.
	command.Env = append(command.Env, noRepository)
	out, _ := command.Output() // It fails when neither is set.
	for entry := range strings.SplitSeq(string(out), "\x00") {
		switch key, value, _ := strings.Cut(entry, "\n"); key {
		case "user.name":
			name = value
		case "user.email":
			email = value
		}
	}
	return name, email
}
