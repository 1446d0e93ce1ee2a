package sshconfig

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"pinbox/backend/home"
)

var block = fmt.Sprintf(blockFormat, "/bin/pinbox", "/known_hosts")

func TestInstallingIsIdempotentAndRemovingRestores(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		config := rapid.SampledFrom([]string{"", bom}).Draw(t, "start") + strings.Join(
			rapid.SliceOf(rapid.SampledFrom([]string{"Host *", "  ForwardAgent yes", "", "# é \xff", "Include other", endMark})).Draw(t, "lines"),
			rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "ending"))
		older, _ := withBlock(config, strings.ReplaceAll(block, "/bin", "/old"))
		once, _ := withBlock(older, block)
		twice, _ := withBlock(once, block)
		removed, err := withBlock(twice, "")
		if err != nil || once != twice || removed != config || !strings.HasPrefix(strings.TrimPrefix(once, bom), beginMark) || strings.Contains(once, "/old") {
			t.Fatalf("%q, %q, %q, %v", once, twice, removed, err)
		}
	})
}

func TestRefusesWhatItCouldDamage(t *testing.T) {
	for _, config := range []string{
		strings.Replace(block, endMark, "Host mine", 1) + block,
		strings.Replace(block, endMark, "", 1),
		strings.Replace(block, endMark, "  User me\n"+endMark, 1),
		"\xff\xfeH\x00o\x00",
	} {
		if changed, err := withBlock(config, block); err == nil {
			t.Errorf("%q became %q", config, changed)
		}
	}
}

func TestALinkedConfigKeepsItsLinkAndMode(t *testing.T) {
	dir := t.TempDir()
	target, link := filepath.Join(dir, "dotfile"), filepath.Join(dir, "config")
	for _, err := range []error{os.WriteFile(target, []byte("User me"), 0o640), os.Symlink("dotfile", link), rewrite(link, block)} {
		if err != nil {
			t.Fatal(err)
		}
	}
	content, _ := os.ReadFile(target)
	if info, _ := os.Stat(target); string(content) != block+"User me" || info.Mode() != 0o640 {
		t.Errorf("%v: %q", info.Mode(), content)
	}
}

// The test's own program is not the CLI, so this is also what the desktop program writes.
func TestOpenSSHRunsTheCLIFromAwkwardPaths(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "it's 100% $mine")
	folders, err := home.At(dir)
	if err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(dir, "pinbox"), []byte("#!/bin/sh\nprintf '<%s>' \"$@\" >&2\n"), 0o755); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", dir+":"+os.Getenv("PATH"))
	config, err := Setup{folders}.OwnFile(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	output, _ := exec.Command("ssh", "-F", config, "App.pinbox").CombinedOutput()
	if want := "<ssh-proxy><--home=" + dir + "><--><app.pinbox>"; !strings.Contains(string(output), want) {
		t.Errorf("%s lacks %s", output, want)
	}
}

func TestWindowsProxyCommand(t *testing.T) {
	got := proxyLine("windows", []string{`C:\Program Files\pinbox.exe`, "ssh-proxy", "--home="})
	if want := `"C:\Program Files\pinbox.exe" "ssh-proxy" "--home=" -- %h`; got != want {
		t.Errorf("got %s", got)
	}
}
