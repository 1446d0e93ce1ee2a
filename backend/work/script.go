package work

import (
	"embed"
	"strings"
)

//go:embed scripts/*.sh
var scriptFiles embed.FS

var (
	surveyScript     = inHelper("survey", "survey")
	changesScript    = inHelper("changes", "changes")
	exportScript     = inHelper("export_work", "survey", "changes", "export")
	outgoingScript   = inHelper("outgoing", "survey", "push")
	commitScript     = inHelper("commit_and_report", "push")
	sendWorkScript   = inHelper("send_work", "push")
	markPushedScript = inHelper("mark_pushed", "push")
	takeInScript     = inHelper("take_in", "pull")
	standingScript   = inHelper("standing", "pull")

	fetchBasesScript  = inCourier("fetch_bases")
	receiveWorkScript = inCourier("receive_work")
	pushScript        = inCourier("push")
	fetchScript       = inCourier("fetch_ref")
	sendFetchedScript = inCourier("send_fetched")
	pullDiffScript    = inCourier("pull_request_changes")
)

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

func (s script) with(args ...string) script {
	s.args = args
	return s
}

func inHelper(function string, files ...string) script {
	return script{files: append([]string{"shared", "workspace"}, files...), function: function}
}

func inCourier(function string) script {
	return script{files: []string{"shared", "courier"}, function: function}
}
