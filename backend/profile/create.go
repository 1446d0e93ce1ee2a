package profile

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strings"

	"github.com/natefinch/atomic"

	"pinbox/backend/envfile"
	"pinbox/backend/fault"
)

const codeFileExists = "file_exists"

var templates = map[Folder]string{
	EnvFiles: "# NAME=value, one to a line. Every process that Pinbox starts in the sandbox gets these.\n",
	Layers: `# Dockerfile instructions, with no FROM. They run as root, on top of the sandbox's image.
# RUN apt-get update && apt-get install -y --no-install-recommends jq
`,
	Hooks: `#!/bin/sh
# Runs on this machine, in a copy of the checkout, before the sandbox starts.
# It gets PINBOX_WORKSPACE, PINBOX_SANDBOX, PINBOX_REPO, PINBOX_REF and PINBOX_COMMIT.
# A non-zero exit fails the creation.
set -eu
`,
	Workflows: `description = ""
opt_in = false
# image_layer_file = "node.Dockerfile"
# setup_command = "npm ci"
allow_secrets = false
allow_privilege = false
allow_network = true
start_branch = false
finish = "push" # or "pull_request" or "peer_review"
`,
}

// Create makes a private file with content, or with the folder's template, and returns its clean
// name. It replaces nothing, but a file that already has that content is as good as a new one.
func (f Files) Create(folder Folder, name, content string) (string, error) {
	if folder == Workflows && workflowName(name) == "" {
		name = strings.TrimSpace(name) + workflowSuffix
	}
	name, err := f.cleanName(folder, name)
	if err != nil {
		return "", err
	}
	content = cmp.Or(content, templates[folder])
	if existing, err := f.Read(folder, name); err == nil && string(existing) == content {
		return name, nil
	}
	err = f.writeNew(folder, name, content)
	if errors.Is(err, fs.ErrExist) {
		return "", fault.New(fault.Conflict, codeFileExists, folder.Label(name)+" already exists.", "Choose it from the list, or use another name.")
	}
	if err != nil {
		return "", invalid(fields[folder], fmt.Sprintf("%s cannot be created: %v.", folder.Label(name), err), "Use another name.")
	}
	return name, nil
}

func (f Files) writeNew(folder Folder, name, content string) error {
	if err := os.MkdirAll(f.Dir(folder), 0o700); err != nil {
		return err
	}
	root, err := os.OpenRoot(f.Dir(folder))
	if err != nil {
		return err
	}
	defer root.Close()
	if err := root.MkdirAll(path.Dir(name), 0o700); err != nil {
		return err
	}
	mode := fs.FileMode(0o600)
	if folder == Hooks {
		mode = 0o700
	}
	file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = file.WriteString(content)
	return errors.Join(err, file.Close())
}

// SetVariable puts one variable into the profile's env file, giving the profile one if it has none.
// The file ends up readable by the user alone.
func (r *Registry) SetVariable(ctx context.Context, id, name, value string) (Profile, error) {
	if value = strings.TrimSpace(value); value == "" {
		return Profile{}, invalid("variable", "The value is empty.", "Type or paste the token.")
	}
	if err := envfile.CheckName(name); err != nil {
		return Profile{}, err
	}
	return r.save(ctx, func() (Profile, error) {
		p, err := r.Get(id)
		if err == nil && p.EnvFile == "" {
			p.EnvFile, err = r.Files.newEnvFile(p.ID)
		}
		if err != nil {
			return p, err
		}
		content, err := r.Files.Read(EnvFiles, p.EnvFile)
		if err != nil {
			return p, err
		}
		if content, err = envfile.Set(EnvFiles.Label(p.EnvFile), content, name, value); err != nil {
			return p, err
		}
		return p, r.Files.replace(EnvFiles, p.EnvFile, content)
	})
}

// newEnvFile passes over a file that is already there, which may hold another repository's secrets.
func (f Files) newEnvFile(id string) (string, error) {
	for name, n := id+".env", 2; ; name, n = fmt.Sprintf("%s-%d.env", id, n), n+1 {
		if err := f.writeNew(EnvFiles, name, templates[EnvFiles]); !errors.Is(err, fs.ErrExist) {
			return name, err
		}
	}
}

// replace swaps in the new content whole, so that a crash or a full disk loses no variable.
func (f Files) replace(folder Folder, name string, content []byte) error {
	target, err := f.Path(folder, name)
	if err != nil {
		return err
	}
	// The new file gets the old one's mode.
	if err := os.Chmod(target, 0o600); err != nil {
		return err
	}
	return atomic.WriteFile(target, bytes.NewReader(content))
}
