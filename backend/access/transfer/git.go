package transfer

import (
	"archive/tar"
	"bufio"
	"os"
	"regexp"
	"strings"
	"unicode"

	"pinbox/backend/fault"
)

// headBytes is enough of a file for headStart.
const headBytes = 40

var (
	errGit = fault.New(fault.Denied, "copy_git", "Git on this computer would run the hooks and programs that a sandbox's .git names.",
		"Use pinbox export for the commits, or --with-git if you trust the sandbox.")
	headStart = regexp.MustCompile(`^(ref:|[[:xdigit:]]{40})`)
)

// fold gives one spelling to the names that macOS or Windows take for the same.
func fold(base string) string {
	return strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Cf, r) {
			return -1
		}
		return unicode.ToLower(r)
	}, strings.TrimRight(base, ". "))
}

// isGitName includes the short name that Windows gives .git.
func isGitName(base string) bool {
	base = fold(base)
	return base == ".git" || strings.HasPrefix(base, "git~") && strings.Trim(base[len("git~"):], "0123456789") == ""
}

// isHead reports whether git could take an entry for a repository's HEAD. No folder is a repository
// without one, whatever else arrives in this copy or a later one.
func isHead(header *tar.Header, base string, content *bufio.Reader) bool {
	if fold(base) != "head" {
		return false
	}
	start, _ := content.Peek(headBytes)
	return headStart.Match(start) || strings.HasPrefix(header.Linkname, "refs/")
}

// isRepository reports whether a folder is a bare repository, or the .git of another.
func isRepository(root *os.Root) bool {
	has := func(name string) bool {
		_, err := root.Lstat(name)
		return err == nil
	}
	return has("HEAD") && (has("commondir") || has("objects") && has("refs"))
}
