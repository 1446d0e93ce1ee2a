package source

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"pinbox/backend/fault"
	"pinbox/backend/stdx"
)

// MaxLength is the most bytes that a source or a ref may have.
const MaxLength = 4096

// Spec is a source as the user gave it, before its ref is resolved.
type Spec struct {
	Repo Repo
	// Ref is a branch, tag, full name or commit. It is empty for the default branch.
	Ref string
	// PathFollows says that Ref came from a page's URL, where a file's path may follow the ref.
	PathFollows bool
	// HadCredential says that the text held a user name or password, which was dropped.
	HadCredential bool
}

// No error repeats the text, which may hold a credential.
var (
	errInvalid = fault.New(fault.Invalid, "source_invalid", "That does not name a repository.",
		"Give owner/name, a repository's URL, a profile's id, or the path of a local clone, such as ./app.")
	errTooLong       = fault.New(fault.Invalid, "source_invalid", "The source is longer than 4,096 characters.", "Give owner/name or a repository's URL.")
	errLatestRelease = fault.New(fault.Invalid, "ref_invalid", "That address does not say which release is the latest.", "Open it, and give the address that it leads to.")
	errTransport     = fault.New(fault.Invalid, "transport_refused", "Pinbox fetches only over HTTPS.", "Give the repository's HTTPS URL.")
)

// Parse reads a source: owner/name, with #PULL or @REF after it or a host before it; a clone URL in
// any spelling; the URL of a repository's page; or a path. A bare owner/name is on defaultHost.
func Parse(text, defaultHost string) (Spec, error) {
	if len(text) > MaxLength {
		return Spec{}, errTooLong
	}
	text = tidy(text)
	for _, command := range []string{"gh repo clone ", "git clone "} {
		text = tidy(strings.TrimPrefix(text, command))
	}
	if isPath(text) {
		return parsePath(text)
	}
	first, _, _ := strings.Cut(text, "/")
	switch {
	case strings.Contains(text, "://") || isSCP(text):
	case strings.ContainsAny(first, ".:"):
		text = "https://" + text
	default:
		return parseShort(text, defaultHost)
	}
	address, err := splitURL(text)
	if err != nil {
		return Spec{}, err
	}
	spec, err := parsePage(address.host, address.segments, address.host == defaultHost || IsGitHubCloud(address.host))
	if err != nil {
		return Spec{}, err
	}
	spec.HadCredential = address.hadCredential
	return spec.WithRef(address.ref)
}

// WithRef returns the spec with ref in the place of its own, unless ref is empty.
func (s Spec) WithRef(ref string) (Spec, error) {
	if ref = strings.Trim(ref, blanks); ref == "" {
		return s, nil
	}
	s.Ref, s.PathFollows = ref, false
	return s, CheckRef(ref)
}

// blanks are what surrounds text that was copied from a page or a file.
const blanks = " \t\r\n\u00a0\u200b\ufeff"

func tidy(text string) string {
	text = strings.Trim(text, blanks)
	for _, pair := range []string{`""`, `''`, "``", "<>"} {
		if len(text) >= 2 && text[0] == pair[0] && text[len(text)-1] == pair[1] {
			return strings.Trim(text[1:len(text)-1], blanks)
		}
	}
	return text
}

func isPath(text string) bool {
	first, _, hasSlash := strings.Cut(filepath.ToSlash(text), "/")
	if filepath.IsAbs(text) || slices.Contains([]string{".", "..", "~"}, first) || strings.HasPrefix(text, "file://") {
		return true
	}
	if hasSlash && !strings.Contains(text, `\`) && strings.Trim(text[len(first):], "/") != "" {
		return false
	}
	// One word cannot be owner/name, so it may be a folder.
	info, err := os.Stat(text)
	return err == nil && info.IsDir()
}

func parsePath(text string) (Spec, error) {
	if rest, ok := strings.CutPrefix(text, "file://"); ok {
		text = stdx.Unescape(strings.TrimPrefix(rest, "localhost"))
		if drive := strings.TrimPrefix(text, "/"); filepath.VolumeName(drive) != "" {
			text = drive
		}
	}
	if home, err := os.UserHomeDir(); err == nil && (text == "~" || strings.HasPrefix(filepath.ToSlash(text), "~/")) {
		text = home + text[1:]
	}
	path, err := filepath.Abs(text)
	if err != nil || text == "" || strings.ContainsAny(path, "\x00\n") {
		return Spec{}, errInvalid
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	return Spec{Repo: Repo{Path: path}}, nil
}

func parseShort(text, host string) (Spec, error) {
	name, ref := text, ""
	if at := strings.IndexAny(text, "@#"); at >= 0 {
		name, ref = text[:at], text[at+1:]
		if text[at] == '#' && isNumber(ref) {
			ref = PullRef(ref)
		}
	}
	segments := splitPath(name)
	if len(segments) < 2 || len(segments) > 2 && name != text {
		// An @ or # this late belongs to a page's branch.
		if segments, ref = splitPath(text), ""; len(segments) < 3 {
			return Spec{}, errInvalid
		}
	}
	spec, err := parsePage(host, segments, true)
	if err != nil {
		return Spec{}, err
	}
	return spec.WithRef(ref)
}

func splitPath(path string) []string {
	return strings.FieldsFunc(path, func(r rune) bool { return r == '/' })
}
