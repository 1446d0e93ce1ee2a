package sshconfig

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"pinbox/backend/fault"
)

const (
	beginMark = "# Begin Pinbox. `pinbox ssh-config --install` rewrites these lines."
	endMark   = "# End Pinbox."
	bom       = "\uFEFF"
)

// Status says whether the user's SSH config reaches this installation's sandboxes.
type Status struct {
	// Path is the user's SSH config.
	Path  string `json:"path"`
	Block string `json:"block"`
	// Installed says that the config starts with exactly Block.
	Installed bool `json:"installed"`
}

// Status reads the user's config.
func (s Setup) Status(ctx context.Context) (Status, error) {
	dir, err := os.UserHomeDir()
	if err != nil {
		return Status{}, err
	}
	status := Status{Path: filepath.Join(dir, ".ssh", "config")}
	if status.Block, err = s.Block(ctx); err != nil {
		return Status{}, err
	}
	if config, err := os.ReadFile(status.Path); err == nil {
		installed, err := withBlock(string(config), status.Block)
		status.Installed = err == nil && installed == string(config)
	}
	return status, nil
}

// SetInstalled puts the block at the top of the user's config, where it wins, or takes it out.
func (s Setup) SetInstalled(ctx context.Context, installed bool) (Status, error) {
	status, err := s.Status(ctx)
	if err != nil {
		return Status{}, err
	}
	block := ""
	if status.Installed = installed; installed {
		block = status.Block
	}
	if err := rewrite(status.Path, block); err != nil {
		return Status{}, fault.New(fault.Failed, "ssh_config_unchanged", fmt.Sprintf("Pinbox left %s as it is: %v.", status.Path, err),
			"Mend that, or put the block at the top of the file yourself.").WithCommand("pinbox ssh-config")
	}
	return status, nil
}

func rewrite(path, block string) error {
	if _, err := os.Lstat(path); err == nil { // A link into a dotfiles folder stays a link.
		if path, err = filepath.EvalSymlinks(path); err != nil {
			return err
		}
	}
	old, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	changed, err := withBlock(string(old), block)
	if err != nil || changed == string(old) {
		return err
	}
	if info, err := os.Stat(path); err == nil && info.Mode().Perm()&0o200 == 0 {
		return errors.New("it is read-only")
	}
	return write(path, []byte(changed))
}

// withBlock returns config with block, which may be empty, in place of any earlier one.
func withBlock(config, block string) (string, error) {
	if strings.ContainsRune(config, 0) {
		return "", errors.New("it is not UTF-8 text")
	}
	var top string
	config, marked := strings.CutPrefix(config, bom)
	if marked {
		top = bom
	}
	if strings.Contains(config, "\r\n") {
		block = strings.ReplaceAll(block, "\n", "\r\n")
	}
	var kept strings.Builder
	inside := false
	for line := range strings.Lines(config) {
		switch text := strings.TrimSpace(line); {
		case !inside && text == beginMark:
			inside = true
		case !inside:
			kept.WriteString(line)
		case text == endMark:
			inside = false
		case !isOurs(text):
			return "", fmt.Errorf("the line %.60q is inside Pinbox's block and would be lost", text)
		}
	}
	if inside {
		return "", fmt.Errorf("Pinbox's block has lost its last line, %q", endMark) //nolint:staticcheck // A name.
	}
	return top + block + kept.String(), nil
}

// isOurs reports whether Pinbox could have written a line of its block.
func isOurs(line string) bool {
	keyword, _, _ := strings.Cut(line, " ")
	return line == "" || strings.Contains(blockFormat, "\n"+line+"\n") || strings.Contains(blockFormat, "\n  "+keyword+" ")
}
