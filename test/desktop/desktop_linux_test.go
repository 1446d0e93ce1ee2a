package desktop

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"pinbox/app/api"
	"pinbox/backend/lab/githost"
)

// TestDesktop is one sitting at the desktop. Each part goes on from the one before.
func TestDesktop(t *testing.T) {
	d := newDesk(t)
	d.install()
	d.startReader()
	panel := d.startPanel()
	d.Host.Repo("acme/other").Commit("main", githost.Files{"a": "a"})
	repo := d.Host.Repo("acme/widget")
	main := repo.Commit("main", githost.Files{"README": "one\n"})
	repo.Branch(main, "fix/typo")
	fix := repo.Commit("fix/typo", githost.Files{"README": "two\n"})

	program := d.start(d.pinboxDesktop())
	d.fromPickerToReady(main)
	d.typeInTheTerminal()
	d.linksWhileRunning(main, fix)
	d.workFromTheTray()

	t.Log("quitting leaves sandboxes running and a creation to be resumed")
	window := d.awaitWindow()
	d.Must("xdotool", "windowsize", "--sync", window, "1000", "640", "windowmove", "--sync", window, "90", "110")
	place := d.placeOf(window)
	next := repo.Commit("main", githost.Files{"README": "three\n"})
	release := d.quitDuringCreation(program)

	t.Log("a link starts the program")
	release()
	program = d.start(d.Command("xdg-open", "pinbox://open?url="+url.QueryEscape("https://github.com/acme/widget/tree/fix/typo")))
	d.see("A link filled this in", "fix/typo", fix[:7])
	d.Eventually("the remembered size and place", func() bool { return d.placeOf(d.awaitWindow()) == place })
	d.Eventually("the resumed creation", func() bool { return d.sandboxes()[0].Status == "running" })
	if all := d.sandboxes(); len(all) != 3 || all[0].Commit != next {
		t.Fatalf("after the restart: %+v", all)
	}

	t.Log("with no tray, closing the window quits")
	panel.stop()
	d.Eventually("the tray to go", func() bool { return !d.onBus(watcher) })
	d.closeWindow()
	d.awaitExit(program)

	t.Log("with no session bus there is still one instance, and closing the window quits")
	d.Setenv("DBUS_SESSION_BUS_ADDRESS", "unix:path="+d.Dir+"/no-bus")
	program = d.start(d.pinboxDesktop())
	d.see("widget-main")
	d.awaitExit(d.start(d.pinboxDesktop("pinbox://open?repo=acme/other")))
	d.see("A link filled this in", "acme/other")
	d.closeWindow()
	d.awaitExit(program)
}

func (d *desk) fromPickerToReady(commit string) {
	d.t.Log("from the picker to a ready sandbox, by keyboard")
	d.see("Make a sandbox")
	d.press("ctrl+n")
	d.see("acme/other", "acme/widget")
	d.typeText("widg")
	d.seeNo("acme/other")
	d.press("Return")
	d.see("Pinned to", commit[:7])
	d.screenshot("sheet")
	d.press("Return")
	d.see("Running", "Verified")
	d.screenshot("ready")
	if head := d.Shell("widget-main", "git rev-parse HEAD"); head != commit {
		d.t.Fatalf("HEAD is %s, not %s", head, commit)
	}
}

func (d *desk) typeInTheTerminal() {
	d.t.Log("typing in the terminal, where Ctrl+K belongs to the shell")
	d.press("ctrl+t")
	d.see("Terminal input")
	d.Eventually("the terminal's shell", func() bool {
		return d.Pinbox("exec", "widget-main", "--", "test", "-e", "/dev/pts/0").Code == 0
	})
	d.typeText("echo $((6*7)) $(cat README) >/tmp/typed; ls --color /; wrong")
	d.press("alt+b", "ctrl+k")
	d.typeText("touch /tmp/done\n")
	d.Eventually("the typed command", func() bool {
		return d.Pinbox("exec", "widget-main", "--", "sh", "-c", "test -e /tmp/done && cat /tmp/typed").Stdout == "42 one\n"
	})
	d.screenshot("terminal")
}

func (d *desk) linksWhileRunning(main, fix string) {
	d.t.Log("Copy link, from the native menu, leads back to the sandbox")
	d.press("F10", "Left")
	d.screenshot("menu")
	d.press("Escape")
	d.click("Copy link")
	d.see("Copied a link")
	copied := d.Must("xclip", "-selection", "clipboard", "-o")
	if want := "pinbox://open?repo=github.com/acme/widget&ref=" + main; copied != want {
		d.t.Fatalf("copied %s, not %s", copied, want)
	}
	d.Must("xdg-open", copied)
	d.see("You already have", "at this commit")
	d.click("Go to it")
	d.seeNo("A link filled this in")

	d.t.Log("bad links do nothing")
	for _, link := range []string{
		"pinbox://create?repo=acme/widget", "pinbox://open?repo=" + d.Dir, "pinbox://open?repo=acme/widget&ref=a..b",
		"pinbox://open?repo=acme/widget&ref=" + strings.Repeat("x", 100_000),
	} {
		if result := d.Run(d.pinboxDesktop(link)); result.Code != 1 || !strings.Contains(result.Stderr, "not a Pinbox link") {
			d.t.Fatalf("%.60s: %s", link, result)
		}
	}
	if screen := d.read(); strings.Contains(screen, "A link filled") {
		d.t.Fatal("a bad link opened the sheet")
	}

	d.t.Log("a link's unknown host is not contacted")
	stranger := d.AddHost("git.elsewhere.test")
	stranger.Repo("acme/widget", githost.Public()).Commit("main", githost.Files{"a": "a"})
	d.Must("xdg-open", "pinbox://open?url=https://"+stranger.Name+"/acme/widget")
	d.see("Pinbox has not contacted it", stranger.Name)
	d.screenshot("link-unknown-host")

	d.t.Log("a link fills the sheet, and creates nothing")
	d.Must("xdg-open", "pinbox://open?repo=acme/widget&ref=fix/typo&name=mine")
	d.see("A link filled this in", "fix/typo", fix[:7])
	d.screenshot("link")
	d.press("Return")
	d.seeNo("A link filled this in")
	if requests, all := stranger.Requests(), d.sandboxes(); len(requests) != 0 || len(all) != 1 {
		d.t.Fatalf("links caused the requests %v and the sandboxes %+v", requests, all)
	}
}

func (d *desk) workFromTheTray() {
	d.t.Log("with the window closed, the tray creates from a favourite")
	d.click("Favourite repository")
	d.awaitTray("★ acme/widget")
	d.closeWindow()
	d.clickTray("★ acme/widget")
	d.awaitTray("widget-main-2 · running")
	if len(d.windows()) != 0 {
		d.t.Fatal("the tray opened the window")
	}
	d.clickNotification("widget-main-2 is ready")
	d.awaitWindow()
	d.see("Views of widget-main-2")

	d.t.Log("the tray follows the CLI, and starts and stops sandboxes")
	d.MustPinbox("stop", "widget-main")
	d.clickTray("widget-main · stopped/Start")
	d.clickTray("widget-main-2 · running/Stop")
	d.awaitTray("widget-main-2 · stopped")
	d.clickTray("widget-main · running/Open")
	d.see("Views of widget-main ")
	d.Must("xdotool", "mousemove", "16", "16", "click", "3")
	d.screenshot("tray")
	d.press("Escape")

	d.t.Log("a failure is told too")
	restore := d.Host.Intercept(githost.Respond(http.NotFound))
	d.clickTray("★ acme/widget")
	d.clickNotification("could not be created")
	restore()
}

// quitDuringCreation holds a fetch back, and returns the way to let fetches through again.
func (d *desk) quitDuringCreation(program *process) (release func()) {
	var held atomic.Bool
	release = d.Host.Intercept(func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			r.Body = io.NopCloser(bytes.NewReader(body))
			if bytes.Contains(body, []byte("want ")) {
				githost.Stall(func() { held.Store(true) })(next).ServeHTTP(w, r)
			} else {
				next.ServeHTTP(w, r)
			}
		})
	})
	d.clickTray("★ acme/widget")
	d.Eventually("the fetch", held.Load)
	d.clickTray("Quit")
	d.awaitExit(program)
	var statuses []string
	for _, each := range d.sandboxes() {
		statuses = append(statuses, string(each.Status))
	}
	if !slices.Equal(statuses, []string{"interrupted", "stopped", "running"}) {
		d.t.Fatalf("after quitting: %v", statuses)
	}
	return release
}

// sandboxes are the sandboxes as the CLI lists them, newest first.
func (d *desk) sandboxes() (all []api.Sandbox) {
	d.must(json.Unmarshal([]byte(d.MustPinbox("ls", "--json")), &all))
	return all
}

func (d *desk) placeOf(window string) string {
	_, place, _ := strings.Cut(d.Must("xdotool", "getwindowgeometry", window), "\n")
	return place
}
