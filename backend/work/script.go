package work

import (
	"embed"
	"strings"
)

//go:embed scripts/*.sh
var scriptFiles embed.FS

// script is a call of one function in the named files of scripts/.
type script struct {
	files    []string
	function string
	args     []string
}

func (s script) source() string {
	var text strings.Builder
	for _, name := range s.files {
		content, err := scriptFiles.ReadFile("scripts/" + name + ".sh")
		if err != nil {
			panic(err)
		}
		text.Write(content)
	}
	return text.String() + s.function + ` "$@"`
}

// inWorkspace calls a function of scripts/FILE.sh in a helper.
func inWorkspace(file, function string, args ...string) script {
	return script{files: []string{"workspace", file}, function: function, args: args}
}
