// Package devcontainer brings up the toolchain that a repository's devcontainer.json describes. It
// grants the repository nothing on the host that the user has not approved.
package devcontainer

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"unicode/utf8"

	"github.com/tidwall/jsonc"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"pinbox/backend/devcontainer/features"
)

// Config is a devcontainer.json, with its variables as written.
type Config struct {
	Metadata
	Image             string
	Build             Build
	Compose           bool
	Features          features.Wanted
	InstallOrder      []string
	InitializeCommand Command
	RunArgs           []string
	WorkspaceFolder   string
	WorkspaceMount    string
}

// Build says how to build a config's image. Its paths start at the config's folder.
type Build struct {
	Dockerfile, Context, Target string
	Args                        Env
	Options                     []string
}

// Metadata are the properties that an image's label and a Feature can set too.
type Metadata struct {
	// Origin names the Feature or the label. It is empty for the config itself.
	Origin                    string
	ContainerEnv, RemoteEnv   Env
	ContainerUser, RemoteUser string
	UserEnvProbe              string
	OverrideCommand           *bool
	Entrypoint                string
	Ports                     Ports
	Privileged                bool
	CapAdd, SecurityOpt       []string
	Mounts                    []Mount
	// Commands are in the order of lifecycle.
	Commands [len(lifecycle)]Command
}

func (m *Metadata) properties() map[string]any {
	properties := map[string]any{
		"containerEnv": &m.ContainerEnv, "remoteEnv": &m.RemoteEnv, "containerUser": &m.ContainerUser, "remoteUser": &m.RemoteUser,
		"userEnvProbe": &m.UserEnvProbe, "overrideCommand": &m.OverrideCommand, "entrypoint": &m.Entrypoint, "forwardPorts": &m.Ports,
		"privileged": &m.Privileged, "capAdd": &m.CapAdd, "securityOpt": &m.SecurityOpt, "mounts": &m.Mounts,
	}
	for i, stage := range lifecycle {
		properties[stage.name] = &m.Commands[i]
	}
	return properties
}

// Parse reads a devcontainer.json: JSON with comments and trailing commas. Its error is a *SyntaxError.
func Parse(content []byte) (Config, error) {
	var c Config
	var legacy Build
	var compose any
	var published Ports
	properties := c.properties()
	delete(properties, "entrypoint")
	for name, into := range map[string]any{
		"image": &c.Image, "build": &c.Build, "dockerFile": &legacy.Dockerfile, "context": &legacy.Context, "dockerComposeFile": &compose,
		"features": &c.Features, "overrideFeatureInstallOrder": &c.InstallOrder, "initializeCommand": &c.InitializeCommand,
		"runArgs": &c.RunArgs, "workspaceFolder": &c.WorkspaceFolder, "workspaceMount": &c.WorkspaceMount, "appPort": &published,
	} {
		properties[name] = into
	}
	err := decode(content, properties)
	c.Build.Dockerfile, c.Build.Context = cmp.Or(c.Build.Dockerfile, legacy.Dockerfile), cmp.Or(c.Build.Context, legacy.Context)
	c.Compose, c.Ports = compose != nil, append(c.Ports, published...)
	return c, err
}

// parseLabel reads an image's devcontainer.metadata label, which is one entry or a list of them.
func parseLabel(label string) ([]Metadata, error) {
	var list []json.RawMessage
	if label != "" && (len(label) > maxJSONBytes || json.Unmarshal([]byte(label), &list) != nil) {
		list = []json.RawMessage{[]byte(label)}
	}
	entries := make([]Metadata, len(list))
	for i, entry := range list {
		entries[i].Origin = "the image's label"
		if err := decode(entry, entries[i].properties()); err != nil {
			return nil, err
		}
	}
	return entries, nil
}

// SyntaxError is a fault at a place in a file. Lines and columns start at 1.
type SyntaxError struct {
	Line, Column int
	Reason       string
}

func (e *SyntaxError) Error() string {
	return fmt.Sprintf("line %d, column %d: %s", e.Line, e.Column, e.Reason)
}

// decode fills the properties that it is given, by their exact names, and passes over the others.
func decode(content []byte, properties map[string]any) error {
	content, _, _ = transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), content)
	plain := jsonc.ToJSON(content) // This keeps every offset.
	at := func(offset int64, reason string) error {
		before := content[:min(max(int(offset), 0), len(content))]
		line := before[bytes.LastIndexByte(before, '\n')+1:]
		return &SyntaxError{Line: bytes.Count(before, []byte("\n")) + 1, Column: utf8.RuneCount(line) + 1, Reason: reason}
	}
	if len(content) > maxJSONBytes || len(variableStart.FindAllIndex(content, maxVariables+1)) > maxVariables {
		return at(0, fmt.Sprintf("it has more than %d KB or %d variables", maxJSONBytes>>10, maxVariables))
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(plain, new(json.RawMessage))); ok {
		return at(syntax.Offset-1, syntax.Error())
	}
	decoder := json.NewDecoder(bytes.NewReader(plain))
	if first, _ := decoder.Token(); first != json.Delim('{') {
		return at(decoder.InputOffset()-1, "the file must hold one object in braces")
	}
	for decoder.More() {
		token, _ := decoder.Token()
		name, _ := token.(string)
		var value json.RawMessage
		_ = decoder.Decode(&value)
		if into := properties[name]; into != nil && json.Unmarshal(value, into) != nil {
			return at(decoder.InputOffset()-int64(len(value)), fmt.Sprintf("%q does not take a value of this form", name))
		}
	}
	return nil
}
