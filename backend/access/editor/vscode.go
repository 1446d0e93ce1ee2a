package editor

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/natefinch/atomic"
	"github.com/tailscale/hujson"

	"pinbox/backend/access/sshconfig"
	"pinbox/backend/access/sshserver"
	"pinbox/backend/box"
	"pinbox/backend/fault"
)

func vsCodePrograms(command, macApp, windowsProgram string) []string {
	if runtime.GOOS == "windows" { // The command on PATH is a batch file, which mangles quoted arguments.
		return []string{filepath.Join(os.Getenv("LocalAppData"), "Programs", windowsProgram), filepath.Join(os.Getenv("ProgramFiles"), windowsProgram), command}
	}
	return []string{command, "/Applications/" + macApp + ".app/Contents/Resources/app/bin/" + command}
}

// vsCode serves VS Code and its forks.
func (o Opener) vsCode(id string) func(context.Context, string, string) ([]string, error) {
	return func(ctx context.Context, program, name string) ([]string, error) {
		sshConfig, err := o.ssh().OwnFile(ctx)
		if err != nil {
			return nil, err
		}
		profile, host := o.profile(id), name+sshconfig.Suffix
		err = enforce(filepath.Join(profile, "User", "settings.json"), map[string]any{
			"remote.SSH.configFile":            sshConfig,
			"remote.SSH.enableAgentForwarding": false,
			"remote.SSH.enableX11Forwarding":   false,
			"remote.autoForwardPorts":          false,
			"github.gitAuthentication":         false,
			"git.terminalAuthentication":       false,
			"git.useIntegratedAskPass":         false,
		})
		return []string{
			program, "--user-data-dir=" + profile, "--extensions-dir=" + filepath.Join(profile, "extensions"),
			"--shared-data-dir=" + filepath.Join(profile, "shared"), "--use-inmemory-secretstorage", "--sync=off",
			"--folder-uri=vscode-remote://ssh-remote+" + sshserver.HomeUser + "@" + host + box.WorkspaceDir,
		}, err
	}
}

// enforce sets values in a settings file, and keeps the user's other settings and comments.
func enforce(path string, values map[string]any) error {
	old, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	text := bytes.TrimPrefix(old, []byte("\uFEFF"))
	if len(bytes.TrimSpace(text)) == 0 {
		text = []byte("{\n}\n")
	}
	settings, err := hujson.Parse(text)
	object, isObject := settings.Value.(*hujson.Object)
	if err != nil || !isObject {
		return fault.New(fault.Invalid, "editor_settings", fmt.Sprintf("The editor's settings in %s are not valid JSON.", path), "Mend or delete the file.")
	}
	for _, key := range slices.Sorted(maps.Keys(values)) {
		encoded, _ := json.Marshal(values[key]) // Strings and booleans.
		set(object, key, encoded)
	}
	changed := settings.Pack()
	if bytes.Equal(changed, old) {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return atomic.WriteFile(path, bytes.NewReader(changed))
}

// set changes every member with the key, since the editor reads the last of them.
func set(object *hujson.Object, key string, value hujson.Literal) {
	found := false
	for i, member := range object.Members {
		if member.Name.Value.(hujson.Literal).String() == key {
			object.Members[i].Value.Value, found = value, true
		}
	}
	if !found {
		object.Members = append(object.Members, hujson.ObjectMember{
			Name:  hujson.Value{BeforeExtra: hujson.Extra("\n  "), Value: hujson.String(key)},
			Value: hujson.Value{BeforeExtra: hujson.Extra(" "), Value: value},
		})
	}
}
