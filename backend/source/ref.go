package source

import (
	"strconv"
	"strings"

	"pinbox/backend/fault"
)

var errRefInvalid = fault.New(fault.Invalid, "ref_invalid", "That is not a name that git allows for a ref.",
	"Give a branch, a tag, a commit id, or a full name such as refs/pull/123/head.")

var errRefTooLong = fault.New(fault.Invalid, errRefInvalid.Code, "The ref is longer than 4,096 bytes.", errRefInvalid.Remedy)

// CheckRef refuses what git would not take as a ref's name, in full or after refs/heads/.
func CheckRef(name string) error {
	if len(name) > MaxLength {
		return errRefTooLong
	}
	if strings.HasSuffix(name, ".") || strings.Contains(name, "..") || strings.Contains(name, "@{") ||
		strings.ContainsFunc(name, func(r rune) bool { return r <= ' ' || r == 0x7f || strings.ContainsRune(`~^:?*[\`, r) }) {
		return errRefInvalid
	}
	for part := range strings.SplitSeq(name, "/") {
		if part == "" || part[0] == '.' || strings.HasSuffix(part, ".lock") {
			return errRefInvalid
		}
	}
	return nil
}

// IsCommit reports whether text is a full commit id, SHA-1 or SHA-256, in either case.
func IsCommit(text string) bool { return (len(text) == 40 || len(text) == 64) && isHex(text) }

// IsShortCommit reports whether text could be the start of a commit id.
func IsShortCommit(text string) bool { return len(text) >= 4 && len(text) < 64 && isHex(text) }

func isHex(text string) bool { return strings.Trim(text, "0123456789abcdefABCDEF") == "" }

func isNumber(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

// PullRef is the ref of a pull request's own commits.
func PullRef(number string) string { return "refs/pull/" + number + "/head" }

// PullNumber returns the number in refs/pull/N/head or refs/pull/N/merge, or 0.
func PullNumber(ref string) int {
	parts := strings.Split(ref, "/")
	if len(parts) != 4 || parts[0] != "refs" || parts[1] != "pull" || !isNumber(parts[2]) {
		return 0
	}
	number, err := strconv.Atoi(parts[2])
	if err != nil {
		return 0
	}
	return number
}
