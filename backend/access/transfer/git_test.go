package transfer

import (
	"archive/tar"
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// packed runs a script in a new folder and returns an archive of that.
func packed(t *testing.T, script string) *bytes.Reader {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "sh", "-ec", "{ "+script+"; } >&2; tar -cf - .")
	cmd.Dir = t.TempDir()
	archive, err := cmd.Output()
	if err != nil {
		t.Fatal(script, err)
	}
	return bytes.NewReader(archive)
}

func TestABareRepositoryArrivesOnlyWithGit(t *testing.T) {
	for name, change := range map[string]string{
		"on a branch":  "true",
		"detached":     "printf %040d 1 >r/HEAD",
		"linked":       "ln -sf refs/heads/main r/HEAD",
		"common files": "mkdir r/c; mv r/objects r/refs r/c; echo c >r/commondir",
	} {
		for _, withGit := range []bool{true, false} {
			to := t.TempDir()
			report, err := extract(packed(t, "git init --bare r; "+change), "", to, withGit)
			opens := exec.CommandContext(t.Context(), "git", "--git-dir", filepath.Join(to, "r"), "rev-parse").Run() == nil
			if err != nil || opens != withGit || withGit != (len(report.Skipped) == 0) {
				t.Errorf("%s, withGit %v: git opens it: %v, left out %v, %v", name, withGit, opens, report.Skipped, err)
			}
		}
	}
}

func TestOtherFilesNamedHeadArriveWhole(t *testing.T) {
	for _, text := range []string{"", "short", strings.Repeat("a long page ", 20)} {
		to := t.TempDir()
		_, err := extract(packed(t, "printf '"+text+"' >HEAD"), "", to, false)
		if got, readErr := os.ReadFile(filepath.Join(to, "HEAD")); err != nil || readErr != nil || string(got) != text {
			t.Errorf("%q became %q: %v, %v", text, got, err, readErr)
		}
	}
}

func TestACopyStaysOutOfTheUsersBareRepository(t *testing.T) {
	dir := t.TempDir()
	mine := filepath.Join(dir, "mine")
	if err := exec.CommandContext(t.Context(), "git", "init", "--bare", mine).Run(); err != nil {
		t.Fatal(err)
	}
	for to, headers := range map[string][]tar.Header{
		dir:  {top, {Name: "mine", Typeflag: tar.TypeDir}, file("mine/config")},
		mine: {top, file("config")},
	} {
		report, err := extract(archiveOf(headers...), "", to, false)
		if config, _ := os.ReadFile(filepath.Join(mine, "config")); string(config) == "theirs" || err == nil && len(report.Skipped) == 0 {
			t.Errorf("to %s: the config is %q, left out %v, %v", to, config, report.Skipped, err)
		}
	}
}
