// Package github is Pinbox's use of gh and of GitHub's REST API: which hosts the user is signed in
// to, lending gh's token, and listing repositories, branches and pull requests.
package github

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"

	"github.com/cli/go-gh/v2/pkg/config"

	"pinbox/backend/source"
)

const cloud = "github.com"

// Hosts lists the hosts that the user is signed in to or has set in GH_HOST, the default first.
// It is github.com alone when there is none.
func Hosts() []string {
	names := configuredHosts()
	if os.Getenv("GH_TOKEN") != "" || os.Getenv("GITHUB_TOKEN") != "" {
		names = append(names, cloud)
	}
	// As in gh, github.com is the default among several.
	if len(names) == 0 || slices.Contains(names, cloud) {
		names = slices.Insert(names, 0, cloud)
	}
	var hosts []string
	for _, name := range slices.Insert(names, 0, os.Getenv("GH_HOST")) {
		if host, err := source.ParseHost(name); err == nil && !slices.Contains(hosts, host) {
			hosts = append(hosts, host)
		}
	}
	if hosts == nil {
		return []string{cloud}
	}
	return hosts
}

// DefaultHost is where a bare owner/name is.
func DefaultHost() string { return Hosts()[0] }

// Serves reports whether host's repositories are reached with gh's token.
func Serves(host string) bool { return source.IsGitHubCloud(host) || slices.Contains(Hosts(), host) }

// mayAsk reports whether gh may be asked for host's token. gh hands out a token from the environment
// for any host at all, so a host that only a link or a repository names is never asked about.
func mayAsk(host string) bool { return host == cloud || slices.Contains(Hosts(), host) }

// configuredHosts reads the top-level keys of gh's hosts.yml. The file may hold tokens, which go-gh's
// reader would keep in strings, and that reader misses a sign-in made after the first read.
func configuredHosts() []string {
	content, _ := os.ReadFile(filepath.Join(config.ConfigDir(), "hosts.yml"))
	defer clear(content)
	var hosts []string
	for line := range bytes.Lines(bytes.TrimPrefix(content, []byte("\ufeff"))) {
		key, isKey := bytes.CutSuffix(bytes.TrimRight(line, " \t\r\n"), []byte(":"))
		if isKey && !bytes.ContainsAny(line[:1], " \t#") {
			hosts = append(hosts, string(bytes.Trim(key, `"'`)))
		}
	}
	return hosts
}
