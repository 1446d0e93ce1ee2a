package docker

import (
	"encoding/json"
	"fmt"
	"io"
	"regexp"
	"strings"

	"google.golang.org/protobuf/encoding/protowire"
)

// Field numbers in BuildKit's StatusResponse, Vertex and VertexLog. Its generated types would link
// gRPC into the CLI.
const (
	statusVertex, statusLog                                          = 1, 3
	vertexDigest, vertexName, vertexCached, vertexStarted, vertexErr = 1, 3, 4, 5, 7
	logText                                                          = 4
)

// An instruction's vertex is named like "[2/5] RUN make" or "[build 2/5] RUN make".
var instruction = regexp.MustCompile(`(?s)^\[[^\]]*\d+/\d+\] (.*)`)

// trace turns BuildKit's progress into a plain log.
type trace struct {
	log   io.Writer
	shown map[string]bool
	// failed is the instruction to blame if the build fails.
	failed string
}

func newTrace(log io.Writer) *trace { return &trace{log: log, shown: map[string]bool{}} }

func (t *trace) print(encoded json.RawMessage) {
	var status []byte
	if json.Unmarshal(encoded, &status) != nil {
		return
	}
	fields := fieldsOf(status)
	for _, vertex := range fields[statusVertex] {
		t.printVertex(fieldsOf(vertex))
	}
	for _, entry := range fields[statusLog] {
		_, _ = io.WriteString(t.log, fieldsOf(entry).text(logText))
	}
}

func (t *trace) printVertex(vertex fields) {
	name := vertex.text(vertexName)
	step := instruction.FindStringSubmatch(name)
	if step == nil {
		return
	}
	if problem := vertex.text(vertexErr); problem != "" && t.failed == "" && !strings.HasSuffix(problem, "context canceled") {
		t.failed = step[1]
	}
	if digest := vertex.text(vertexDigest); vertex[vertexStarted] != nil && !t.shown[digest] {
		t.shown[digest] = true
		if vertex[vertexCached] != nil {
			name += " (cached)"
		}
		fmt.Fprintln(t.log, name)
	}
}

// fields are the values of a protobuf message by field number. Only strings and messages have content.
type fields map[protowire.Number][][]byte

func fieldsOf(encoded []byte) fields {
	all := fields{}
	for {
		number, kind, length := protowire.ConsumeField(encoded)
		if length < 0 {
			return all
		}
		var value []byte
		if kind == protowire.BytesType {
			value, _ = protowire.ConsumeBytes(encoded[protowire.SizeTag(number):])
		}
		all[number] = append(all[number], value)
		encoded = encoded[length:]
	}
}

func (f fields) text(number protowire.Number) string {
	if len(f[number]) == 0 {
		return ""
	}
	return string(f[number][0])
}
