// Package editor opens a sandbox in an editor, over SSH, or in the system's terminal. An editor trusts
// what it connects to, so each gets a profile apart from the user's own, where it can have one.
package editor

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"pinbox/backend/access/sshconfig"
	"pinbox/backend/access/sshserver"
	"pinbox/backend/box"
	"pinbox/backend/fault"
	"pinbox/backend/home"
)

// The codes of the faults that ask the user something.
const (
	CodeUnconfirmed = "editor_unconfirmed"
	CodeNeedsSSH    = "ssh_not_installed"
)

// Terminal is the id of the system's terminal.
const Terminal = "terminal"

// Editor is something that a sandbox can be opened in.
type Editor struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	// Found says that it is installed.
	Found bool `json:"found"`
}

// Opener opens editors for one installation.
type Opener struct {
	Folders home.Folders
	// Terminal is the program that the user chose as the system's terminal, if any.
	Terminal string
}

type kind struct {
	id, title string
	// programs are names or paths, of which the first that exists is used.
	programs []string
	// userConfig says that it finds hosts only in the user's own SSH config.
	userConfig bool
	// userProfile says that it cannot be given a profile of its own.
	userProfile bool
	// command prepares the profile and returns the program and its arguments.
	command func(ctx context.Context, program, name string) ([]string, error)
}

func (o Opener) kinds() []kind {
	return []kind{
		{id: "vscode", title: "VS Code", programs: vsCodePrograms("code", "Visual Studio Code", `Microsoft VS Code\Code.exe`), command: o.vsCode("vscode")},
		{id: "cursor", title: "Cursor", programs: vsCodePrograms("cursor", "Cursor", `cursor\Cursor.exe`), command: o.vsCode("cursor")},
		{id: "zed", title: "Zed", programs: []string{"zeditor", "zed", "/Applications/Zed.app/Contents/MacOS/cli"}, userConfig: true, command: o.zed},
		{id: "jetbrains", title: "JetBrains Toolbox", programs: toolboxPrograms(), userConfig: true, userProfile: true, command: toolbox},
		{id: Terminal, title: "System terminal", programs: o.terminalPrograms(runtime.GOOS), command: o.terminal(runtime.GOOS)},
	}
}

// List returns all that Pinbox can open, in order of preference.
func (o Opener) List() []Editor {
	var editors []Editor
	for _, k := range o.kinds() {
		editors = append(editors, Editor{ID: k.id, Title: k.title, Found: find(k.programs) != ""})
	}
	return editors
}

// Launch is an editor that is ready to start.
type Launch struct {
	Editor
	args []string
}

// Prepare readies the editor with this id, or the first that is installed. It refuses, unless
// confirmed, where the user should know what the sandbox gains.
func (o Opener) Prepare(ctx context.Context, id, sandbox string, untrusted, confirmed bool) (Launch, error) {
	k, program, err := o.choose(id)
	if err != nil {
		return Launch{}, err
	}
	if k.id != Terminal && !confirmed && (untrusted || k.userProfile) {
		return Launch{}, question(k, sandbox, untrusted)
	}
	if k.userConfig {
		status, err := o.ssh().Status(ctx)
		if err != nil {
			return Launch{}, err
		}
		if !status.Installed {
			return Launch{}, fault.New(fault.Conflict, CodeNeedsSSH, fmt.Sprintf("%s finds sandboxes through %s.", k.title, status.Path),
				"Add Pinbox's hosts to that file.").WithCommand("pinbox ssh-config --install")
		}
	}
	args, err := k.command(ctx, program, sandbox)
	return Launch{Editor{ID: k.id, Title: k.title, Found: true}, args}, err
}

func question(k kind, sandbox string, untrusted bool) error {
	risk := fmt.Sprintf("%s uses your own profile and sign-ins, and lets code in %s act on this computer.", k.title, sandbox)
	if untrusted && !k.userProfile {
		risk = fmt.Sprintf("%s is for reviewing somebody else's code, and %s lets that code act on this computer.", sandbox, k.title)
	}
	return fault.New(fault.Denied, CodeUnconfirmed, risk, "A terminal and the diff view carry no such risk.").
		WithCommand(fmt.Sprintf("pinbox open %s --editor %s --yes", sandbox, k.id))
}

func (o Opener) choose(id string) (kind, string, error) {
	id = strings.ToLower(strings.ReplaceAll(id, " ", ""))
	if id == "code" {
		id = "vscode"
	}
	kinds := o.kinds()
	var ids []string
	for _, k := range kinds {
		ids = append(ids, k.id)
		if id != "" && id != k.id {
			continue
		}
		if program := find(k.programs); program != "" {
			return k, program, nil
		}
	}
	choices := "Choose one of " + strings.Join(ids, ", ") + "."
	if at := slices.Index(ids, id); at >= 0 {
		return kind{}, "", fault.New(fault.Unavailable, "editor_missing", kinds[at].title+" is not installed, or Pinbox cannot find it.",
			"Put its command on your PATH, or open something else. "+choices)
	}
	if id == "" {
		return kind{}, "", fault.New(fault.Unavailable, "editor_missing", "Pinbox found no editor and no system terminal.",
			"Install VS Code, Cursor, Zed or JetBrains Toolbox, or use pinbox shell.")
	}
	return kind{}, "", fault.New(fault.Invalid, "editor_unknown", fmt.Sprintf("Pinbox cannot open %q.", id), choices)
}

func (o Opener) ssh() sshconfig.Setup { return sshconfig.Setup{Folders: o.Folders} }

func (o Opener) profile(id string) string { return filepath.Join(o.Folders.Data, "editors", id) }

func (o Opener) zed(_ context.Context, program, name string) ([]string, error) {
	address := "ssh://" + sshserver.HomeUser + "@" + name + sshconfig.Suffix + box.WorkspaceDir
	return []string{program, "--user-data-dir", o.profile("zed"), address}, os.MkdirAll(o.profile("zed"), 0o700)
}

// toolboxPrograms include the folders of a Toolbox whose program is on no PATH.
func toolboxPrograms() []string {
	user, _ := os.UserHomeDir()
	return []string{
		"jetbrains-toolbox", "/Applications/JetBrains Toolbox.app", filepath.Join(user, ".local", "share", "JetBrains", "Toolbox"),
		filepath.Join(user, "AppData", "Local", "JetBrains", "Toolbox"),
	}
}

func toolbox(_ context.Context, _, name string) ([]string, error) {
	query := url.Values{"h": {name + sshconfig.Suffix}, "u": {sshserver.HomeUser}, "launchIde": {"true"}, "projectHint": {box.WorkspaceDir}}
	link := "jetbrains://gateway/ssh/environment?" + query.Encode()
	switch runtime.GOOS {
	case "darwin":
		return []string{"open", link}, nil
	case "windows":
		return []string{"rundll32", "url.dll,FileProtocolHandler", link}, nil
	}
	return []string{"xdg-open", link}, nil
}
