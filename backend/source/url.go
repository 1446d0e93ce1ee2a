package source

import (
	"net"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"pinbox/backend/fault"
	"pinbox/backend/stdx"
)

// address is the HTTPS place that a URL in any spelling means.
type address struct {
	host          string
	segments      []string
	hadCredential bool
	// ref is what follows "repo.git#", as npm and Docker write it.
	ref string
}

// isSCP reports whether text is git's [user@]host:path, and not host:port/path.
func isSCP(text string) bool {
	authority, _, _ := strings.Cut(text, "/")
	if _, afterAddress, isIPv6 := strings.Cut(authority, "]"); isIPv6 {
		authority = afterAddress
	}
	user, rest, hasUser := strings.Cut(authority, "@")
	if !hasUser {
		rest = user
	}
	_, path, hasColon := strings.Cut(rest, ":")
	return hasColon && (hasUser && !strings.Contains(user, ":") || !isNumber(path))
}

func splitURL(text string) (address, error) {
	scheme, rest, hasScheme := strings.Cut(text, "://")
	if !hasScheme {
		host, path, _ := strings.Cut(text[strings.Index(strings.Split(text, "/")[0], "@")+1:], ":")
		if !isSCP(text) || strings.HasPrefix(path, ":") {
			return address{}, errTransport
		}
		scheme, rest = "ssh", host+"/"+path
	}
	authority, path, _ := strings.Cut(rest, "/")
	at := strings.LastIndex(authority, "@")
	found := address{}
	authority = authority[at+1:]
	switch strings.ToLower(scheme) {
	case "https", "git+https":
		found.hadCredential = at >= 0
	case "http":
		found.hadCredential = at >= 0
		if authority = strings.TrimSuffix(authority, ":80"); strings.Contains(authority, ":") {
			return address{}, errTransport
		}
	case "ssh", "git+ssh", "ssh+git", "git":
		// That port is not the web server's.
		if colon := strings.LastIndex(authority, ":"); colon > strings.LastIndex(authority, "]") {
			if port := authority[colon+1:]; !isNumber(port) {
				path = port + "/" + path
			}
			authority = authority[:colon]
		}
	default:
		return address{}, errTransport
	}
	var ok bool
	if found.host, ok = cleanHost(authority); !ok {
		return address{}, errInvalid
	}
	if clone, fragment, _ := strings.Cut(path, "#"); strings.HasSuffix(clone, ".git") && !strings.ContainsAny(fragment, "=@") {
		found.ref, _, _ = strings.Cut(fragment, ":")
	}
	if end := strings.IndexAny(path, "?#"); end >= 0 {
		path = path[:end]
	}
	for _, segment := range splitPath(path) {
		found.segments = append(found.segments, stdx.Unescape(segment))
	}
	return found, nil
}

// ParseHost returns a host name, with its port if that is not 443, as Repo.Host spells it. It also
// takes a pasted URL. Every host that Pinbox stores or contacts has passed through it.
func ParseHost(text string) (string, error) {
	if text = tidy(text); len(text) <= MaxLength {
		if !strings.Contains(text, "://") && (!strings.Contains(text, "@") || !isSCP(text)) {
			text = "https://" + text
		}
		if found, err := splitURL(text); err == nil {
			return found.host, nil
		}
	}
	return "", fault.New(fault.Invalid, "host_invalid", "That is not a host name.", "Give one such as github.com or git.example.com:8443.")
}

var hostName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[a-z0-9]([a-z0-9_-]*[a-z0-9])?(\.[a-z0-9]([a-z0-9_-]*[a-z0-9])?)*$`)
})

// hostAliases are other names under which the large hosts serve the same repositories.
var hostAliases = map[string]string{
	"www.github.com": "github.com", "ssh.github.com": "github.com",
	"altssh.gitlab.com": "gitlab.com", "altssh.bitbucket.org": "bitbucket.org",
}

func cleanHost(authority string) (string, bool) {
	host, port := strings.ToLower(authority), ""
	if colon := strings.LastIndex(host, ":"); colon > strings.LastIndex(host, "]") {
		number, err := strconv.ParseUint(host[colon+1:], 10, 16)
		if err != nil || number == 0 {
			return "", false
		}
		if host = host[:colon]; number != 443 {
			port = ":" + strconv.FormatUint(number, 10)
		}
	}
	if strings.HasPrefix(host, "[") && strings.HasSuffix(host, "]") {
		return host + port, strings.Contains(host, ":") && net.ParseIP(host[1:len(host)-1]) != nil
	}
	host = strings.TrimSuffix(host, ".")
	if alias, ok := hostAliases[host]; ok {
		host = alias
	}
	return host + port, len(host) <= 253 && hostName().MatchString(host)
}

// IsGitHubCloud reports whether host is one that GitHub itself runs.
func IsGitHubCloud(host string) bool {
	return host == "github.com" || strings.HasSuffix(host, ".ghe.com")
}

// ParseRemote reads a clone URL from a repository, such as a submodule's. One that starts with ./ or
// ../ is relative to parent. The result keeps the URL's own choice of ".git".
func ParseRemote(text string, parent Repo) (Repo, error) {
	if text = strings.Trim(text, blanks); len(text) > MaxLength {
		return Repo{}, errTooLong
	}
	if !strings.HasPrefix(text, "./") && !strings.HasPrefix(text, "../") {
		found, err := splitURL(text)
		if err != nil {
			return Repo{}, err
		}
		return remoteAt(found.host, found.segments)
	}
	if parent.IsLocal() {
		return Repo{}, errTransport
	}
	segments := splitPath(strings.TrimPrefix(parent.URL(), "https://"+parent.Host))
	for _, segment := range splitPath(text) {
		switch {
		case segment == ".." && len(segments) == 0:
			return Repo{}, errInvalid
		case segment == "..":
			segments = segments[:len(segments)-1]
		case segment != ".":
			segments = append(segments, segment)
		}
	}
	for i, segment := range segments {
		segments[i] = stdx.Unescape(segment)
	}
	return remoteAt(parent.Host, segments)
}

func remoteAt(host string, segments []string) (Repo, error) {
	repo, err := repoAt(host, segments)
	if err == nil && !IsGitHubCloud(host) {
		repo.NoSuffix = !strings.HasSuffix(segments[len(segments)-1], ".git")
	}
	return repo, err
}

// repoAt checks a repository's path. What passes is safe in a URL and names the same place on every server.
func repoAt(host string, segments []string) (Repo, error) {
	path := strings.TrimSuffix(strings.Join(segments, "/"), ".git")
	for segment := range strings.SplitSeq(path, "/") {
		if strings.Trim(segment, ". ") == "" || strings.ContainsFunc(segment, func(r rune) bool {
			return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && !strings.ContainsRune("._-~+ ", r)
		}) {
			return Repo{}, errInvalid
		}
	}
	// Azure DevOps takes ".git" as part of the name.
	return Repo{Host: host, Path: path, NoSuffix: strings.Contains(path, "/_git/")}, nil
}
