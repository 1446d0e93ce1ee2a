package editor

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"pinbox/backend/access/self"
)

// runFlags is what comes before a command, for the terminals that do not take -e.
var runFlags = map[string][]string{
	"gnome-terminal": {"--"}, "ptyxis": {"--"}, "kgx": {"--"}, "xfce4-terminal": {"-x"}, "mate-terminal": {"-x"}, "terminator": {"-x"},
	"wezterm": {"start", "--"}, "kitty": {}, "foot": {}, "xdg-terminal-exec": {}, "wt": {}, "conhost": {},
}

func (o Opener) terminalPrograms(goos string) []string {
	switch {
	case goos == "darwin":
		return []string{"open"}
	case o.Terminal != "":
		return []string{o.Terminal}
	case goos == "windows":
		return []string{"wt", "conhost"}
	}
	return []string{
		"xdg-terminal-exec", "x-terminal-emulator", "gnome-terminal", "ptyxis", "kgx", "konsole", "xfce4-terminal",
		"ghostty", "kitty", "alacritty", "wezterm", "foot", "xterm",
	}
}

func (o Opener) terminal(goos string) func(context.Context, string, string) ([]string, error) {
	return func(_ context.Context, program, name string) ([]string, error) {
		shell, err := self.Command(o.Folders, "shell")
		if err != nil {
			return nil, err
		}
		shell = append(shell, name)
		if goos == "darwin" {
			return o.macTerminal(program, name, shell)
		}
		flags, known := runFlags[strings.TrimSuffix(filepath.Base(program), ".exe")]
		if !known {
			flags = []string{"-e"}
		}
		return slices.Concat([]string{program}, flags, shell), nil
	}
}

// macTerminal hands the terminal a script, which is all that open can pass to an application.
func (o Opener) macTerminal(open, name string, shell []string) ([]string, error) {
	application := o.Terminal
	if application == "" {
		application = "Terminal"
	}
	script := filepath.Join(o.profile(Terminal), name+".command")
	if err := os.MkdirAll(filepath.Dir(script), 0o700); err != nil {
		return nil, err
	}
	return []string{open, "-a", application, script}, os.WriteFile(script, []byte("#!/bin/sh\nexec "+self.ShellLine(shell)+"\n"), 0o700)
}
