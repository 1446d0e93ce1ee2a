// Package envfile reads and edits .env files. No error repeats any of a file's text.
package envfile

import (
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"pinbox/backend/fault"
	"pinbox/backend/plain"
)

// maxVariableBytes is the longest NAME=value that Linux gives to a process.
const maxVariableBytes = 128<<10 - 1

// maxVariables keeps a start quick: with 100,000, a shell takes over a minute.
const maxVariables = 10_000

const blanks = " \t\u00a0"

var validName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_.-]*$`)

// assignment is one NAME=value.
type assignment struct {
	name, value string
	// end is where its last line ends.
	end int
	// valueStart and valueEnd bound the value as written, quotes included.
	valueStart, valueEnd int
}

// Parse returns a file's variables as NAME=value, in order. The last value of a name wins.
// label is what errors call the file.
func Parse(label string, content []byte) ([]string, error) {
	_, assignments, err := scan(label, content)
	if err != nil {
		return nil, err
	}
	var env []string
	places := map[string]int{}
	for _, a := range assignments {
		if place, repeated := places[a.name]; repeated {
			env[place] = a.name + "=" + a.value
			continue
		}
		if len(env) == maxVariables {
			return nil, fault.New(fault.Invalid, "env_file_invalid", label+" has more than 10,000 variables.", "Copy the rest into the sandbox as a file.")
		}
		places[a.name] = len(env)
		env = append(env, a.name+"="+a.value)
	}
	return env, nil
}

// mistake is what is wrong with a line, and what to do about it.
type mistake struct{ problem, remedy string }

func scan(label string, content []byte) (string, []assignment, error) {
	text, err := plain.Decode(content)
	if err != nil {
		return "", nil, err
	}
	var assignments []assignment
	for at := 0; at < len(text); {
		end := lineEnd(text, at)
		if !isBlankOrComment(text[at:end]) {
			a, wrong := readAssignment(text, at)
			if wrong != nil {
				line := 1 + strings.Count(unifyLineBreaks(text[:at]), "\n")
				return "", nil, fault.New(fault.Invalid, "env_file_invalid", fmt.Sprintf("Line %d of %s %s.", line, label, wrong.problem), wrong.remedy)
			}
			assignments, end = append(assignments, a), a.end
		}
		at = end + 1
	}
	return text, assignments, nil
}

func readAssignment(text string, start int) (assignment, *mistake) {
	a := assignment{end: lineEnd(text, start)}
	line := text[start:a.end]
	if strings.Contains(line, "\x00") {
		return a, notText
	}
	left, right, found := strings.Cut(line, "=")
	if !found {
		return a, &mistake{"is not NAME=value", "Give the variable a value, or start the line with #. Nothing is taken from this machine's environment."}
	}
	words := strings.Fields(left)
	if len(words) == 2 && words[0] == "export" {
		words = words[1:]
	}
	if len(words) != 1 || !validName.MatchString(words[0]) {
		return a, &mistake{"does not start with a variable's name", "A name is letters, digits and underscores, and does not start with a digit."}
	}
	a.name = words[0]
	written := strings.TrimLeft(right, blanks)
	a.valueStart = a.end - len(written)
	if written != "" && strings.ContainsRune("\"'`", rune(written[0])) {
		if wrong := a.readQuoted(text); wrong != nil {
			return a, wrong
		}
		if strings.Contains(text[a.valueEnd:a.end], "\x00") {
			return a, notText
		}
	} else {
		a.value = strings.Trim(withoutComment(right), blanks)
		if a.value == "" {
			a.valueStart = a.end - len(right)
		}
		a.valueEnd = a.valueStart + len(a.value)
		if first, _ := utf8.DecodeRuneInString(a.value); first == '“' || first == '‘' {
			return a, &mistake{"starts its value with a curly quote", "Use straight quotes."}
		}
	}
	return a, checkValue(a.name, a.value)
}

var escapes = strings.NewReplacer(`\n`, "\n", `\r`, "\r", `\"`, `"`, `\\`, `\`, `\$`, `$`)

func (a *assignment) readQuoted(text string) *mistake {
	quote := text[a.valueStart]
	closing := a.valueStart + 1
	for ; closing < len(text) && text[closing] != quote; closing++ {
		if quote == '"' && text[closing] == '\\' {
			closing++
		}
	}
	if closing >= len(text) {
		return &mistake{"opens a quote that is never closed", "Add the closing quote."}
	}
	a.valueEnd, a.end = closing+1, lineEnd(text, closing)
	if !isBlankOrComment(text[a.valueEnd:a.end]) {
		return &mistake{"has a value that goes on after its closing quote", `Close each quote, and write a quote inside double quotes as \".`}
	}
	a.value = unifyLineBreaks(text[a.valueStart+1 : closing])
	if quote == '"' {
		a.value = escapes.Replace(a.value)
	}
	return nil
}

var notText = &mistake{"is not UTF-8 text", "Save the file as UTF-8."}

func checkValue(name, value string) *mistake {
	if !utf8.ValidString(value) || strings.Contains(value, "\x00") {
		return notText
	}
	if len(name)+1+len(value) > maxVariableBytes {
		return &mistake{"has a value of over 128 KB", "Linux cannot pass that to a process. Copy it into the sandbox as a file."}
	}
	return nil
}

// withoutComment cuts at a # that follows a blank. One inside a word, as in a password, stays.
func withoutComment(value string) string {
	for _, blank := range blanks {
		value, _, _ = strings.Cut(value, string(blank)+"#")
	}
	return value
}

func isBlankOrComment(line string) bool {
	line = strings.TrimSpace(line)
	return line == "" || line[0] == '#'
}

func lineEnd(text string, from int) int {
	if length := strings.IndexAny(text[from:], "\r\n"); length >= 0 {
		return from + length
	}
	return len(text)
}

var unifyLineBreaks = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace
