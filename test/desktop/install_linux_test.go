//go:build soak

package desktop

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"pinbox/backend/lab"
	"pinbox/backend/lab/githost"
)

// TestTheDebianPackage needs `make package PACKAGES=linux`, which `make soak` runs.
func TestTheDebianPackage(t *testing.T) {
	d := newDesk(t)
	root, _ := lab.Root()
	version := d.Must(filepath.Join(root, "build/version.sh"))
	packages, _ := filepath.Glob(filepath.Join(root, "build/bin", "pinbox_"+version+"_*.deb"))
	if len(packages) != 1 {
		t.Fatalf("the packages of %s are %v", version, packages)
	}
	// dpkg checks the dependencies against this machine's packages, and installs into a scratch folder.
	d.Must("sh", "-c", "mkdir -p admin/updates admin/info system && cp /var/lib/dpkg/status admin/")
	d.Must("dpkg", "--admindir", filepath.Join(d.Dir, "admin"), "--instdir", filepath.Join(d.Dir, "system"),
		"--log", os.DevNull, "--force-not-root", "--force-bad-path", "--install", packages[0])
	prefix := filepath.Join(d.Dir, "system/usr")
	d.Setenv("XDG_DATA_DIRS", prefix+"/share:/usr/share")
	d.Setenv("PATH", prefix+"/bin:"+d.Getenv("PATH"))
	d.useInstalled(prefix, version)
}

func TestMakeInstallFromAClone(t *testing.T) {
	d := newDesk(t)
	root, _ := lab.Root()
	d.Must("git", "clone", "file://"+root, "clone")
	version := d.Must("clone/build/version.sh")
	prefix := filepath.Join(d.UserHome, ".local")
	// The lab has no route out, so the build uses this user's caches.
	install := exec.Command("make", "-C", filepath.Join(d.Dir, "clone"), "install", "PREFIX="+prefix)
	install.Env = append(os.Environ(), "npm_config_offline=true", "XDG_CONFIG_HOME="+d.UserHome+"/.config", "XDG_DATA_HOME="+prefix+"/share")
	if output, err := install.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	d.Must("mv", "clone", "moved")
	d.useInstalled(prefix, version)

	d.Must("make", "-C", "moved", "uninstall", "PREFIX="+prefix)
	if left := d.Must("find", prefix+"/bin", prefix+"/share/applications", prefix+"/share/icons", "-type", "f", "-name", "*pinbox*"); left != "" {
		t.Errorf("uninstalling left %s", left)
	}
}

// useInstalled creates one sandbox with the installed CLI, and one with a link to the installed window.
func (d *desk) useInstalled(prefix, version string) {
	cli := filepath.Join(prefix, "bin/pinbox")
	commit := d.Host.Repo("acme/app").Commit("main", githost.Files{"a": "a"})
	for _, program := range []string{cli, cli + "-desktop"} {
		if got := d.Must(program, "--version"); !strings.HasSuffix(got, " "+version) {
			d.t.Errorf("%s, not %s", got, version)
		}
	}
	for _, file := range []string{"bash-completion/completions/pinbox", "icons/hicolor/scalable/apps/pinbox.svg"} {
		d.Must("test", "-s", filepath.Join(prefix, "share", file))
	}
	d.Must(cli, "create", "acme/app", "--name", "by-cli")

	d.startReader()
	d.start(d.Command("xdg-open", "pinbox://open?repo=acme/app&ref=main"))
	d.see("A link filled this in", commit[:7])
	d.click("Create")
	d.see("Views of app-main")
	d.Eventually("the window's sandbox", func() bool { return strings.Count(d.Must(cli, "ls"), "running") == 2 })
	for _, name := range []string{"by-cli", "app-main"} {
		if head := d.Must(cli, "exec", name, "--", "git", "rev-parse", "HEAD"); head != commit {
			d.t.Errorf("%s is at %s", name, head)
		}
	}
}
