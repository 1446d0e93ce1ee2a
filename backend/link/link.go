// Package link reads and writes pinbox:// links. Any web page can send one, so a link names a
// repository on a host and a ref, and nothing else: no path on this machine, profile or option.
package link

import (
	"net/url"
	"strings"
	"unicode"
	"unicode/utf8"

	"pinbox/backend/fault"
	"pinbox/backend/source"
)

// MaxLength is the most bytes that a link may have.
const MaxLength = 8192

// ErrInvalid does not repeat the link, which may hold anything.
var ErrInvalid = fault.New(fault.Invalid, "link_invalid", "That is not a Pinbox link.",
	"A link is pinbox://open?repo=OWNER/NAME&ref=REF, or pinbox://open?url= and a GitHub page's encoded address.")

var errLocal = fault.New(fault.Invalid, "link_local", "A sandbox of a local clone has no link.", "Push the commit, and create a sandbox from the repository's URL.")

// Target is what a link asks for.
type Target struct {
	// Source is an HTTPS URL with no credential, query or fragment, so it cannot be taken for a profile or a path.
	Source string
	// Ref is empty unless the link has one beside its source.
	Ref string
	// Spec is what the two mean.
	Spec source.Spec
}

// Parse reads a link, and contacts nothing. A bare OWNER/NAME is on defaultHost.
func Parse(text, defaultHost string) (Target, error) {
	query, ok := queryOf(text)
	if !ok {
		return Target{}, ErrInvalid
	}
	address, ok := addressOf(query, defaultHost)
	if !ok {
		return Target{}, ErrInvalid
	}
	target := Target{Source: address, Ref: strings.TrimSpace(query.Get("ref"))}
	spec, err := source.Parse(address, defaultHost)
	if err == nil {
		target.Spec, err = spec.WithRef(target.Ref)
	}
	if err != nil || !visible(target.Spec.Ref) {
		return Target{}, ErrInvalid
	}
	return target, nil
}

// String is the link with nothing but what Parse kept.
func (t Target) String() string {
	query := url.Values{"url": {t.Source}}
	if t.Ref != "" {
		query.Set("ref", t.Ref)
	}
	return "pinbox://open?" + strings.ReplaceAll(query.Encode(), "+", "%20")
}

// To returns the link to a pin's exact commit. It names the host, since the reader's default may be another.
func To(pin source.Pin) (string, error) {
	if pin.Repo.IsLocal() {
		return "", errLocal
	}
	repo := strings.ReplaceAll(url.QueryEscape(pin.Repo.Host+"/"+pin.Repo.Path), "%2F", "/")
	return "pinbox://open?repo=" + repo + "&ref=" + pin.Commit, nil
}

func queryOf(text string) (url.Values, bool) {
	if len(text) > MaxLength {
		return nil, false
	}
	parsed, err := url.Parse(strings.TrimSpace(text))
	// Windows adds a slash after "open".
	if err != nil || parsed.Scheme != "pinbox" || !strings.EqualFold(parsed.Host, "open") || parsed.User != nil || len(parsed.Path) > 1 {
		return nil, false
	}
	// A tag such as v1+build is typed as it is, so a plus stands for itself.
	query, err := url.ParseQuery(strings.ReplaceAll(parsed.RawQuery, "+", "%2B"))
	return query, err == nil && len(query["repo"])+len(query["url"]) == 1 && len(query["ref"]) <= 1
}

func addressOf(query url.Values, defaultHost string) (string, bool) {
	address := strings.TrimSpace(query.Get("url"))
	if repo := strings.TrimSuffix(strings.TrimSpace(query.Get("repo")), "/"); repo != "" {
		if strings.Count(repo, "/") == 1 {
			repo = defaultHost + "/" + repo
		}
		address = "https://" + repo
	}
	if end := strings.IndexAny(address, "?#"); end >= 0 {
		address = address[:end]
	}
	rest, isHTTPS := strings.CutPrefix(address, "https://")
	// "github.com@elsewhere" would read as GitHub.
	authority, _, _ := strings.Cut(rest, "/")
	return address, isHTTPS && !strings.Contains(authority, "@") && visible(address)
}

// visible refuses characters that would make the sheet show something other than what is meant.
func visible(text string) bool {
	return utf8.ValidString(text) && !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) })
}
