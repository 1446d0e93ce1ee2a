package devcontainer

import (
	"regexp"

	"pinbox/backend/docker"
)

// These keep the replacing of variables from filling the memory.
const (
	maxJSONBytes   = 256 << 10
	maxVariables   = 1000
	maxValueBytes  = 32 << 10
	maxFolderBytes = 2 << 10
	maxAddedBytes  = 1 << 20
)

// Each command is a process, and each mount may be a volume.
const (
	maxCommands = 100
	maxMounts   = 100
)

// Each file of a build's context is matched against each of these.
const (
	maxSources        = 1000
	maxIgnorePatterns = 5000
)

// maxIgnored is how many of the parts that were passed over a warning names.
const maxIgnored = 20

// variableStart is "${" in each of JSON's spellings.
var variableStart = regexp.MustCompile(`(\$|\\u0024)(\{|\\u007[bB])`)

// checkFolders limits the paths that variables repeat, as they are written and then as they turn out.
func checkFolders(paths ...string) error {
	for _, path := range paths {
		if len(path) > maxFolderBytes {
			return unusable("its workspaceFolder or workspaceMount is longer than %d KB", maxFolderBytes>>10)
		}
	}
	return nil
}

// budget counts the bytes that variables have added to a config.
type budget struct {
	added int
	// overdrawn stays set, because some text has then been left out.
	overdrawn bool
}

// grant returns the value to put in a variable's place, or nothing once there has been too much.
func (b *budget) grant(value string) string {
	b.added += len(value)
	if b.overdrawn = b.overdrawn || b.added > maxAddedBytes; b.overdrawn {
		return ""
	}
	return value
}

// checkLimits refuses a config that, with its Features and its image's label, is too much to run.
func (t *Toolchain) checkLimits() error {
	commands, mounts := len(t.config.InitializeCommand), 0
	for _, flag := range docker.SplitFlags(t.config.RunArgs) {
		if _, isMount := flag.Mount(); isMount {
			mounts++
		}
	}
	for _, entry := range t.entries() {
		mounts += len(entry.Mounts)
		for _, command := range entry.Commands {
			commands += len(command)
		}
	}
	switch {
	case t.budget.overdrawn:
		return unusable("its variables come to more than %d MB", maxAddedBytes>>20)
	case commands > maxCommands:
		return unusable("it has more than %d commands", maxCommands)
	case mounts > maxMounts:
		return unusable("it has more than %d mounts", maxMounts)
	}
	return nil
}
