package envfile

import (
	"regexp"
	"strings"

	"pinbox/backend/fault"
)

// CheckName refuses what cannot name a variable.
func CheckName(name string) error {
	if !validName.MatchString(name) {
		return fault.New(fault.Invalid, "variable_invalid", "That is not a valid name for a variable.",
			"Use letters, digits and underscores, and do not start with a digit.")
	}
	return nil
}

// Set returns content with name set to value. Each old value is replaced where it stands, and all
// else is left as it was.
func Set(label string, content []byte, name, value string) ([]byte, error) {
	if err := CheckName(name); err != nil {
		return nil, err
	}
	if wrong := checkValue(name, value); wrong != nil {
		return nil, fault.New(fault.Invalid, "variable_invalid", "The value is not text, or is over 128 KB.", "Paste the token alone.")
	}
	text, assignments, err := scan(label, content)
	if err != nil {
		return nil, err
	}
	var edited strings.Builder
	copied := 0
	for _, a := range assignments {
		if a.name == name {
			edited.WriteString(text[copied:a.valueStart] + quote(value))
			copied = a.valueEnd
			if strings.HasPrefix(text[copied:], "#") {
				edited.WriteString(" ")
			}
		}
	}
	edited.WriteString(text[copied:])
	if copied == 0 {
		lineBreak := "\n"
		if strings.Contains(text, "\r\n") {
			lineBreak = "\r\n"
		}
		if text != "" && !strings.HasSuffix(text, "\n") {
			edited.WriteString(lineBreak)
		}
		edited.WriteString(name + "=" + quote(value) + lineBreak)
	}
	return []byte(edited.String()), nil
}

var (
	needsNoQuotes = regexp.MustCompile(`^[A-Za-z0-9_./:@+=-]+$`)
	escaper       = strings.NewReplacer("\n", `\n`, "\r", `\r`, `"`, `\"`, `\`, `\\`, `$`, `\$`)
)

func quote(value string) string {
	if needsNoQuotes.MatchString(value) {
		return value
	}
	return `"` + escaper.Replace(value) + `"`
}
