package hostcmd

import (
	"context"
	"fmt"
	"os/exec"
	"strings"
)

// Version is a program's version and where it was found.
type Version struct {
	Path, Number string
}

// GitVersion asks git for its version.
func GitVersion(ctx context.Context) (Version, error) { return versionOf(Git(ctx, "--version")) }

// GHVersion asks gh for its version.
func GHVersion(ctx context.Context) (Version, error) { return versionOf(GH(ctx, "--version")) }

// versionOf reads "NAME version NUMBER". A program that cannot say that, such as the stub that macOS
// has in the place of git, counts as missing.
func versionOf(command *exec.Cmd, err error) (Version, error) {
	if err != nil {
		return Version{}, err
	}
	out, err := command.Output()
	words := strings.Fields(string(out))
	if err != nil || len(words) < 3 {
		return Version{}, ErrMissing
	}
	return Version{Path: command.Path, Number: words[2]}, nil
}

// Before reports whether the version is older than major.minor. A build with no number is not.
func (v Version) Before(major, minor int) bool {
	var ownMajor, ownMinor int
	_, err := fmt.Sscanf(v.Number, "%d.%d", &ownMajor, &ownMinor)
	return err == nil && (ownMajor < major || ownMajor == major && ownMinor < minor)
}
