package devcontainer

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"pinbox/backend/box"
	"pinbox/backend/devcontainer/features"
	"pinbox/backend/docker"
)

// Env maps names to values. A nil value takes back one that an earlier entry set.
type Env map[string]*features.Text

// Command is a lifecycle command: programs with their arguments, which run side by side.
type Command [][]string

// shellProgram and shellFlag run a command that was written as a string.
const shellProgram, shellFlag = "/bin/sh", "-c"

// UnmarshalJSON reads a string, an array, or an object of those.
func (c *Command) UnmarshalJSON(content []byte) error {
	named := map[string]json.RawMessage{}
	if json.Unmarshal(content, &named) != nil {
		named = map[string]json.RawMessage{"": content}
	}
	*c = nil
	for _, name := range slices.Sorted(maps.Keys(named)) {
		var line string
		var words []string
		if json.Unmarshal(named[name], &line) != nil {
			if err := json.Unmarshal(named[name], &words); err != nil {
				return err
			}
		} else if line != "" {
			words = []string{shellProgram, shellFlag, line}
		}
		if len(words) > 0 {
			*c = append(*c, words)
		}
	}
	return nil
}

// Ports are ports of the sandbox itself.
type Ports []int

// UnmarshalJSON reads one port or a list. It keeps the last number of "localhost:80" and of
// "8080:80", and drops the ports of other hosts.
func (p *Ports) UnmarshalJSON(content []byte) error {
	var list []features.Text
	if json.Unmarshal(content, &list) != nil {
		list = make([]features.Text, 1)
		if err := json.Unmarshal(content, &list[0]); err != nil {
			return err
		}
	}
	*p = nil
	for _, entry := range list {
		colon := strings.LastIndexByte(string(entry), ':')
		host := string(entry[:max(colon, 0)])
		port, _ := strconv.ParseUint(string(entry[colon+1:]), 10, 64)
		if port > 0 && port < 1<<16 && (host == "localhost" || strings.Trim(host, "0123456789.:") == "") {
			*p = append(*p, int(port))
		}
	}
	return nil
}

// Mount is a mount as a config asks for it.
type Mount box.Mount

// UnmarshalJSON reads the text of a --mount flag, or an object.
func (m *Mount) UnmarshalJSON(content []byte) error {
	var text string
	if json.Unmarshal(content, &text) == nil {
		parsed, err := docker.ParseMount(text)
		*m = Mount(parsed)
		return err
	}
	var object struct{ Type, Source, Target string }
	if err := json.Unmarshal(content, &object); err != nil {
		return err
	}
	if *m = (Mount{Type: object.Type, Source: object.Source, Target: object.Target}); m.Target == "" {
		return errors.New("a mount needs a target")
	}
	return nil
}

// quote shows a repository's text exactly, on one line, with nothing in it that steers a terminal.
func quote(words ...string) string {
	quoted := fmt.Sprintf("%q", words)
	return quoted[1 : len(quoted)-1]
}
