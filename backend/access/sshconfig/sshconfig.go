// Package sshconfig tells the host's OpenSSH client how to reach sandboxes, and keeps their host key.
package sshconfig

import (
	"bytes"
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/natefinch/atomic"
	"golang.org/x/crypto/ssh"

	"pinbox/backend/access/self"
	"pinbox/backend/fault"
	"pinbox/backend/home"
	"pinbox/backend/lock"
)

// Suffix makes a sandbox's name its SSH host.
const Suffix = ".pinbox"

const (
	keyAlias = "pinbox"
	// The names with a quote are kept out of the ProxyCommand, where they would end the quoting.
	// The last line gives the options that follow it back to every host.
	blockFormat = beginMark + `
Host *` + Suffix + ` "!*'*"
  ProxyCommand %s
  HostName %%h
  CanonicalizeHostname no
  HostKeyAlias ` + keyAlias + `
  HostKeyAlgorithms ssh-ed25519
  UserKnownHostsFile "%s"
  StrictHostKeyChecking yes
  CheckHostIP no
  UpdateHostKeys no
  PubkeyAuthentication no
  IdentityAgent none
  ForwardAgent no
  ForwardX11 no
  ControlPath none
Host *
` + endMark + "\n"
)

// Setup is one installation's SSH set-up.
type Setup struct{ Folders home.Folders }

func (s Setup) file(name string) string { return filepath.Join(s.Folders.Data, "ssh", name) }

// HostKey returns the key of all sandboxes. It makes the key and its known_hosts file if need be.
func (s Setup) HostKey(ctx context.Context) (ssh.Signer, error) {
	release, err := lock.In(s.Folders).Exclusive(ctx, "ssh-key")
	if err != nil {
		return nil, err
	}
	defer release()
	seed, _ := os.ReadFile(s.file("host_key"))
	if len(seed) != ed25519.SeedSize {
		seed = make([]byte, ed25519.SeedSize)
		_, _ = rand.Read(seed)
		if err := write(s.file("host_key"), seed); err != nil {
			return nil, err
		}
	}
	key, err := ssh.NewSignerFromKey(ed25519.NewKeyFromSeed(seed))
	if err != nil {
		return nil, err
	}
	return key, write(s.file("known_hosts"), append([]byte(keyAlias+" "), ssh.MarshalAuthorizedKey(key.PublicKey())...))
}

// Block returns the lines for an SSH config. They work only ahead of any that match every host.
func (s Setup) Block(ctx context.Context) (string, error) {
	proxy, err := self.Command(s.Folders, "ssh-proxy")
	if err != nil {
		return "", err
	}
	knownHosts := filepath.ToSlash(s.file("known_hosts"))
	if paths := proxy[0] + knownHosts; strings.ContainsAny(paths, "\"\r\n") || strings.Contains(paths, "${") {
		return "", fault.New(fault.Invalid, "ssh_path", "SSH cannot name a path that holds a double quote, a line break or ${.",
			"Move Pinbox, or its PINBOX_HOME, to a plainer path.")
	}
	if _, err := s.HostKey(ctx); err != nil {
		return "", err
	}
	return fmt.Sprintf(blockFormat, proxyLine(runtime.GOOS, proxy), literal(knownHosts)), nil
}

// proxyLine is for the user's shell, or on Windows for CreateProcess.
func proxyLine(goos string, args []string) string {
	if goos == "windows" {
		return literal(`"`+strings.Join(args, `" "`)+`"`) + " -- %h"
	}
	return literal(self.ShellLine(args)) + " -- '%h'"
}

func literal(text string) string { return strings.ReplaceAll(text, "%", "%%") }

// OwnFile returns the path of an SSH config with the block alone, for programs that can be given one.
func (s Setup) OwnFile(ctx context.Context) (string, error) {
	block, err := s.Block(ctx)
	if err != nil {
		return "", err
	}
	return s.file("config"), write(s.file("config"), []byte(block))
}

// write replaces a file in one step, and only if it differs. A new file is private.
func write(path string, content []byte) error {
	if old, err := os.ReadFile(path); err == nil && slices.Equal(old, content) {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return atomic.WriteFile(path, bytes.NewReader(content))
}
