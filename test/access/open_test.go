package access

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// testOpen runs no editor: programs of their names record how they were started.
func (v visit) testOpen(t *testing.T) {
	record := filepath.Join(v.Dir, "launched")
	for _, name := range []string{"code", "cursor", "zeditor", "jetbrains-toolbox", "xdg-open", "xdg-terminal-exec"} {
		path := v.WriteFile("editors/"+name, "#!/bin/sh\nprintf '%s\\n' \"${0##*/}\" \"$@\" $NPM_TOKEN $SSH_AUTH_SOCK >"+record+"\n")
		equal(t, os.Chmod(path, 0o755), nil)
	}
	open := func(args ...string) (launched []string, stderr string) {
		os.Remove(record)
		cmd := v.Command("pinbox", append([]string{"open"}, args...)...)
		cmd.Env = append(cmd.Env, "PATH="+filepath.Join(v.Dir, "editors")+":"+v.Getenv("PATH"), "NPM_TOKEN=leak", "SSH_AUTH_SOCK=leak")
		result := v.Run(cmd)
		if text, err := os.ReadFile(record); err == nil {
			launched = strings.Fields(string(text))
		}
		return launched, result.Stderr
	}
	opens := func(want string, args ...string) {
		t.Helper()
		launched, _ := open(args...)
		equal(t, strings.ReplaceAll(strings.Join(launched, " "), v.Home, "HOME"), want)
	}
	refuses := func(reason string, args ...string) {
		t.Helper()
		launched, stderr := open(args...)
		equal(t, len(launched), 0)
		contains(t, stderr, reason)
	}
	v.MustPinbox("ssh-config", "--uninstall")

	const vsCode = "code --user-data-dir=HOME/editors/vscode --extensions-dir=HOME/editors/vscode/extensions --shared-data-dir=HOME/editors/vscode/shared " +
		"--use-inmemory-secretstorage --sync=off --folder-uri=vscode-remote://ssh-remote+home@app.pinbox/workspace"
	opens(vsCode, "app")
	opens("cursor"+strings.ReplaceAll(vsCode[len("code"):], "editors/vscode", "editors/cursor"), "app", "--editor", "Cursor")
	var settings map[string]any
	text, _ := os.ReadFile(filepath.Join(v.Home, "editors/vscode/User/settings.json"))
	equal(t, json.Unmarshal(text, &settings), nil)
	for _, key := range []string{"github.gitAuthentication", "git.terminalAuthentication", "git.useIntegratedAskPass", "remote.SSH.enableAgentForwarding"} {
		equal[any](t, settings[key], false)
	}
	equal(t, v.Must("ssh", "-F", settings["remote.SSH.configFile"].(string), "home@app.pinbox", "cat /workspace/README"), "hello")

	refuses("pinbox ssh-config --install", "app", "--editor", "zed")
	v.MustPinbox("ssh-config", "--install")
	opens("zeditor --user-data-dir HOME/editors/zed ssh://home@app.pinbox/workspace", "app", "--editor", "zed")
	refuses("your own profile", "app", "--editor", "jetbrains")
	opens("xdg-open jetbrains://gateway/ssh/environment?h=app.pinbox&launchIde=true&projectHint=%2Fworkspace&u=home", "app", "--editor", "jetbrains", "--yes")
	refuses("Choose one of", "app", "--editor", "ed")

	v.MustPinbox("create", "acme/app", "--name", "theirs", "--workflow", "review")
	refuses("somebody else's code", "theirs")
	opens(strings.ReplaceAll(vsCode, "app.pinbox", "theirs.pinbox"), "theirs", "--yes")
	opens("xdg-terminal-exec "+v.CLI()+" shell --home=HOME theirs", "theirs", "--editor", "terminal")
}
