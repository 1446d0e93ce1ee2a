package githost

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
)

// Repo is a repository on a host. Its methods fail the test when git does.
type Repo struct {
	// FullName is "owner/name".
	FullName string

	host          *Host
	id            int
	visibility    string
	description   string
	defaultBranch string
	updated       time.Time
	readOnly      bool
	exclusive     bool
	tokens        []string
	pulls         []*Pull
	lfs           sync.Map // object id → content
	initialise    sync.Once
}

// RepoOption changes a new repository from the default: private, with the default branch main.
type RepoOption func(*Repo)

// Public lets anyone read the repository.
func Public() RepoOption { return func(r *Repo) { r.visibility = "public" } }

// Internal gives the repository an enterprise's internal visibility.
func Internal() RepoOption { return func(r *Repo) { r.visibility = "internal" } }

// ReadOnly refuses pushes.
func ReadOnly() RepoOption { return func(r *Repo) { r.readOnly = true } }

// Description sets the repository's description.
func Description(text string) RepoOption { return func(r *Repo) { r.description = text } }

// DefaultBranch names the branch that HEAD points to.
func DefaultBranch(name string) RepoOption { return func(r *Repo) { r.defaultBranch = name } }

// Updated sets the time by which the repository is listed. By default, later repositories are newer.
func Updated(at time.Time) RepoOption { return func(r *Repo) { r.updated = at } }

// OnlyFor admits tokens in place of the account's.
func OnlyFor(tokens ...string) RepoOption {
	return func(r *Repo) { r.tokens, r.exclusive = tokens, true }
}

// Repo adds an empty repository. It costs nothing until git is used on it, so thousands can be listed.
func (h *Host) Repo(fullName string, options ...RepoOption) *Repo {
	h.t.Helper()
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.repos[strings.ToLower(fullName)] != nil || strings.Count(fullName, "/") != 1 {
		h.t.Fatalf("lab: %q is taken, or is not owner/name", fullName)
	}
	r := &Repo{FullName: fullName, host: h, id: len(h.repos) + 1, visibility: "private", defaultBranch: "main"}
	r.updated = time.Now().Add(-24 * time.Hour).Add(time.Duration(r.id) * time.Second)
	for _, option := range options {
		option(r)
	}
	for _, token := range r.tokens {
		if !h.tokens[token] {
			h.tokens[token] = false // Valid, but not the account's.
		}
	}
	h.repos[strings.ToLower(fullName)] = r
	return r
}

func (r *Repo) grants(token string, account bool) bool {
	return account && !r.exclusive || slices.Contains(r.tokens, token)
}

// URL is the repository's HTTPS clone URL.
func (r *Repo) URL() string { return r.WebURL() + ".git" }

// DefaultBranch is the branch that HEAD points to.
func (r *Repo) DefaultBranch() string { return r.defaultBranch }

// WebURL is the repository's page.
func (r *Repo) WebURL() string { return r.host.URL() + "/" + r.FullName }

// Dir is the bare repository that the host serves.
func (r *Repo) Dir() string {
	dir := filepath.Join(r.host.dir, r.FullName+".git")
	r.initialise.Do(func() {
		// GitHub serves any commit by id and partial clones, and lets nobody push to refs/pull.
		const config = "[core]\nbare = true\nfsync = none\n[gc]\nauto = 0\n[uploadpack]\nallowAnySHA1InWant = true\nallowFilter = true\n" +
			"[receive]\nhideRefs = refs/pull\n"
		for _, folder := range []string{"objects", "refs", "hooks"} {
			check(r.host.t, os.MkdirAll(filepath.Join(dir, folder), 0o755))
		}
		check(r.host.t, os.WriteFile(filepath.Join(dir, "config"), []byte(config), 0o644))
		check(r.host.t, os.WriteFile(filepath.Join(dir, "HEAD"), []byte("ref: refs/heads/"+r.defaultBranch+"\n"), 0o644))
	})
	return dir
}

// Git runs git in the bare repository and returns its output without the last newline.
func (r *Repo) Git(args ...string) string {
	r.host.t.Helper()
	out, err := r.git(nil, args...)
	check(r.host.t, err)
	return out
}

// Head returns the commit of a branch, tag or ref, or "" when there is none.
func (r *Repo) Head(ref string) string {
	commit, _ := r.git(nil, "rev-parse", "--verify", "--quiet", "--end-of-options", ref+"^{commit}")
	return commit
}

// SetRef creates a full ref, or moves it as a forced push would.
func (r *Repo) SetRef(ref, target string) {
	r.host.t.Helper()
	r.Git("update-ref", ref, target)
}

// Branch creates or moves branches to target, any number in one go.
func (r *Repo) Branch(target string, names ...string) {
	r.host.t.Helper()
	var updates bytes.Buffer
	for _, name := range names {
		fmt.Fprintf(&updates, "update refs/heads/%s %s\n", name, target)
	}
	_, err := r.git(&updates, "update-ref", "--stdin")
	check(r.host.t, err)
}

// Tag makes a lightweight tag.
func (r *Repo) Tag(name, target string) {
	r.host.t.Helper()
	r.SetRef("refs/tags/"+name, target)
}

// AnnotatedTag makes a tag object.
func (r *Repo) AnnotatedTag(name, target string) {
	r.host.t.Helper()
	r.Git("tag", "--annotate", "--message", name, name, target)
}

func (r *Repo) git(stdin io.Reader, args ...string) (string, error) {
	var stderr bytes.Buffer
	cmd := exec.Command("git", args...)
	cmd.Dir, cmd.Stdin, cmd.Stderr = r.Dir(), stdin, &stderr
	cmd.Env = append(gitEnv(), "GIT_DIR="+r.Dir())
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("git %s in %s: %w\n%s", strings.Join(args, " "), r.FullName, err, &stderr)
	}
	return strings.TrimSuffix(string(out), "\n"), nil
}

const (
	authorName  = "Lab Author"
	authorEmail = "author@example.com"
)

// startPath is kept because tests change the process's PATH.
var startPath = os.Getenv("PATH")

// gitEnv keeps the user's git configuration out of the host.
func gitEnv() []string {
	return []string{
		"PATH=" + startPath, "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL=" + os.DevNull,
		"GIT_AUTHOR_NAME=" + authorName, "GIT_AUTHOR_EMAIL=" + authorEmail,
		"GIT_COMMITTER_NAME=" + authorName, "GIT_COMMITTER_EMAIL=" + authorEmail,
	}
}
