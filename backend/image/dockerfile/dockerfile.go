// Package dockerfile reads a Dockerfile to learn what it takes from outside, and writes it out
// again so that the engine builds exactly what was read.
package dockerfile

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/moby/buildkit/frontend/dockerfile/command"
	"github.com/moby/buildkit/frontend/dockerfile/parser"
)

// File is a parsed Dockerfile. It has no comments or directives, so no `# syntax` frontend.
type File struct {
	escape       rune
	instructions []*instruction
	// mentions are where each of Needs.Images is named, once the file is resolved.
	mentions [][]mention
}

type instruction struct {
	*parser.Node
	keyword string
	// text replaces the original, if it is set.
	text string
}

// Error is a fault in a Dockerfile.
type Error struct {
	Line   int
	Reason string
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Reason) }

// Parse reads a Dockerfile, or a fragment of one, which may be empty.
func Parse(text string) (*File, error) {
	text = strings.ReplaceAll(strings.TrimPrefix(text, "\uFEFF"), "\r\n", "\n")
	if isBlank(text) {
		return &File{escape: parser.DefaultEscapeToken}, nil
	}
	result, err := parser.Parse(strings.NewReader(text))
	if err != nil {
		line := 1
		if at, ok := errors.AsType[*parser.LocationError](err); ok && len(at.Locations) > 0 && len(at.Locations[0]) > 0 {
			line = max(line, at.Locations[0][0].Start.Line)
		}
		return nil, &Error{Line: line, Reason: err.Error()}
	}
	file := &File{escape: result.EscapeToken}
	for _, node := range result.AST.Children {
		keyword := strings.ToLower(node.Value)
		if _, known := command.Commands[keyword]; !known {
			return nil, &Error{Line: node.StartLine, Reason: fmt.Sprintf("%.40q is not a Dockerfile instruction", node.Value)}
		}
		if node.Next == nil && !node.Attributes["json"] {
			return nil, &Error{Line: node.StartLine, Reason: node.Value + " needs an argument"}
		}
		file.instructions = append(file.instructions, &instruction{Node: node, keyword: keyword})
	}
	return file, nil
}

func isBlank(text string) bool {
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			return false
		}
	}
	return true
}

// IsEmpty reports whether the file has no instruction.
func (f *File) IsEmpty() bool { return len(f.instructions) == 0 }

// FirstFrom returns the line of the first FROM, or 0.
func (f *File) FirstFrom() int {
	for _, in := range f.instructions {
		if in.keyword == command.From {
			return in.StartLine
		}
	}
	return 0
}

// String is the text to build. Instructions keep their lines where they can, for the engine's messages.
func (f *File) String() string {
	var out strings.Builder
	line := 1
	write := func(text string) {
		out.WriteString(text)
		line += strings.Count(text, "\n")
	}
	if f.escape != parser.DefaultEscapeToken {
		write("# escape=" + string(f.escape) + "\n")
	}
	for _, in := range f.instructions {
		write(strings.Repeat("\n", max(in.StartLine-line, 0)))
		if in.text != "" {
			write(in.text + "\n")
		} else {
			write(in.Original + "\n")
		}
		for _, heredoc := range in.Heredocs {
			write(heredoc.Content + heredoc.Name + "\n")
		}
	}
	return out.String()
}

func (in *instruction) arguments() []string {
	var arguments []string
	for node := in.Next; node != nil; node = node.Next {
		arguments = append(arguments, node.Value)
	}
	return arguments
}

func (in *instruction) flag(name string) string {
	for _, flag := range slices.Backward(in.Flags) {
		if value, ok := strings.CutPrefix(flag, "--"+name+"="); ok {
			return value
		}
	}
	return ""
}

var flagEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, `'`, `\'`, " ", `\ `, "\t", "\\\t")

// rewrite sets the instruction's text from its flags and these arguments.
func (in *instruction) rewrite(arguments []string, asJSON bool) {
	words := []string{strings.ToUpper(in.keyword)}
	for _, flag := range in.Flags {
		words = append(words, flagEscaper.Replace(flag))
	}
	if asJSON {
		arguments = []string{List(arguments...)}
	}
	in.text = strings.Join(append(words, arguments...), " ")
}

// List returns words in an instruction's JSON form, in which no shell reads them.
func List(words ...string) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(append([]string{}, words...))
	return strings.TrimSpace(out.String())
}

// Append adds a fragment's instructions.
func (f *File) Append(fragment *File) {
	f.escape, f.instructions = fragment.escape, append(f.instructions, fragment.instructions...)
}
