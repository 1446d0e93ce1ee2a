package sandbox

import (
	"crypto/rand"
	"encoding/hex"
	"fmt"
	"regexp"
	"strings"

	"pinbox/backend/fault"
	"pinbox/backend/source"
)

// A name serves as a host name, an SSH host and part of a branch name.
const maxName = 56

var (
	validName = regexp.MustCompile(`^[A-Za-z0-9]+([._-]+[A-Za-z0-9]+)*$`)
	notInName = regexp.MustCompile(`[^a-z0-9]+`)
	pullRef   = regexp.MustCompile(`^refs/(?:pull|merge-requests)/(\d+)/`)
)

// CheckName refuses a name that a sandbox cannot have. An empty one asks for the default.
func CheckName(name string) error {
	fitsGit := !strings.Contains(name, "..") && !strings.HasSuffix(name, ".lock")
	if name == "" || len(name) <= maxName && validName.MatchString(name) && name == strings.ToLower(name) && fitsGit {
		return nil
	}
	return fault.New(fault.Invalid, "name_invalid", fmt.Sprintf("%.80q cannot be a sandbox's name.", name),
		fmt.Sprintf("Use up to %d lower-case letters and digits, with - _ or . between them, such as %q.", maxName, slug(name)))
}

func defaultName(pin source.Pin) string {
	ref := pin.ShortRef()
	if match := pullRef.FindStringSubmatch(pin.Ref); match != nil {
		ref = "pr-" + match[1]
	}
	return slug(pin.Repo.Name() + "-" + ref)
}

// slug leaves room for the number that tells two default names apart.
func slug(text string) string {
	text = strings.Trim(notInName.ReplaceAllString(strings.ToLower(text), "-"), "-")
	if text = strings.TrimRight(text[:min(len(text), maxName-8)], "-"); text == "" {
		return "sandbox"
	}
	return text
}

func numbered(name string, n int) string {
	if n == 1 {
		return name
	}
	return fmt.Sprintf("%s-%d", slug(name), n)
}

func newID() string {
	var id [6]byte
	_, _ = rand.Read(id[:])
	return hex.EncodeToString(id[:])
}
