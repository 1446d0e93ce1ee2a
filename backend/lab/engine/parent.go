package engine

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/gofrs/flock"
)

// ParentImage is the image that every lab engine starts with. It has the
// packages of Pinbox's base image, which therefore builds with no download.
const ParentImage = "pinbox-lab/parent:" + Release

// Release is the Debian of Pinbox's default base image, so that tests meet the git that users get.
const Release = "trixie"

var parentPackages = []string{
	"ca-certificates", "git", "git-lfs", "curl", "less", "nano", "sudo", "openssh-sftp-server", "rsync",
}

// The user's cache folder is found before a test changes HOME.
var userCache, errNoCache = os.UserCacheDir()

func cacheDir() (string, error) {
	if errNoCache != nil {
		return "", errNoCache
	}
	dir := filepath.Join(userCache, "pinbox-lab")
	return dir, os.MkdirAll(dir, 0o755)
}

// parentArchive returns the parent image's root file system as a tar file,
// bootstrapping it the first time.
func parentArchive(progress io.Writer) (string, error) {
	cache, err := cacheDir()
	if err != nil {
		return "", err
	}
	packages := strings.Join(parentPackages, ",")
	archive := filepath.Join(cache, fmt.Sprintf("%s-%s-%.4x.tar", Release, runtime.GOARCH, sha256.Sum256([]byte(packages))))
	lock := flock.New(archive + ".lock")
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer lock.Close()
	if _, err := os.Stat(archive); err == nil {
		return archive, nil
	}

	fmt.Fprintf(progress, "lab: bootstrapping a Debian parent image into %s (once, about a minute)\n", cache)
	root, err := os.MkdirTemp(stateRoot, "pinbox-lab-rootfs-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(root)
	if err := os.Chmod(root, 0o755); err != nil {
		return "", err
	}
	// In a mount namespace of its own, an interrupted debootstrap leaves no /proc or /sys below root.
	if _, err := output("unshare", "--mount", "debootstrap", "--variant=minbase", "--include="+packages, Release, root); err != nil {
		return "", err
	}
	if _, err := output("tar", "-C", root, "-cf", archive+".part",
		"--exclude=./var/cache/apt/archives/*.deb", "--exclude=./var/lib/apt/lists/*_*",
		"--exclude=./usr/share/doc/*", "--exclude=./usr/share/man/*", "--exclude=./usr/share/locale/*", "."); err != nil {
		return "", err
	}
	return archive, os.Rename(archive+".part", archive)
}

// ParentDockerfile makes the like of ParentImage from a Debian image, and downloads nothing if that has the packages.
func ParentDockerfile(from string) string {
	return fmt.Sprintf("FROM %s\nRUN dpkg -s %[2]s >/dev/null 2>&1 || { apt-get update && apt-get install -y --no-install-recommends %[2]s; }\n",
		from, strings.Join(parentPackages, " "))
}
