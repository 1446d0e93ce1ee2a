package desktop

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/godbus/dbus/v5"

	"pinbox/backend/lab"
)

const desktopTags = "GOFLAGS=-tags=desktop,production,webkit2_41"

// desk is a user's world with a screen.
type desk struct {
	*lab.World
	t   testing.TB
	bus *dbus.Conn
	// frame is the file in which the X server keeps its pixels.
	frame string
}

// process is a program that a test started, with its children.
type process struct {
	cmd   *exec.Cmd
	ended chan struct{}
}

func newDesk(t testing.TB) *desk {
	d := &desk{World: lab.New(t, lab.Named("github.com")), t: t}
	d.Setenv("WAYLAND_DISPLAY", "")
	d.Setenv("XDG_RUNTIME_DIR", d.Dir)
	d.Setenv("GSETTINGS_BACKEND", "memory")
	d.Setenv("PATH", filepath.Join(d.Dir, "bin")+":"+d.Getenv("PATH"))

	server := d.Command("Xvfb", "-displayfd", "1", "-screen", "0", "1280x860x24", "-nolisten", "tcp", "-noreset", "-fbdir", d.Dir)
	out, in, err := os.Pipe()
	d.must(err)
	defer out.Close()
	server.Stdout = in
	d.start(server)
	d.must(in.Close())
	number, err := bufio.NewReader(out).ReadString('\n')
	d.must(err)
	d.Setenv("DISPLAY", ":"+strings.TrimSpace(number))
	d.frame = filepath.Join(d.Dir, "Xvfb_screen0")
	d.start(d.Command("openbox"))

	d.StartBus()
	d.bus, err = dbus.Connect(d.Getenv("DBUS_SESSION_BUS_ADDRESS"))
	d.must(err)
	t.Cleanup(func() { _ = d.bus.Close() })
	return d
}

func (d *desk) must(err error) {
	d.t.Helper()
	if err != nil {
		d.t.Fatal(err)
	}
}

// install puts the programs built from this tree on PATH, with the desktop entry that is shipped.
func (d *desk) install() {
	program, err := lab.Build("pinbox", desktopTags)
	d.must(err)
	root, _ := lab.Root()
	d.Must("install", "-D", program, "bin/pinbox-desktop")
	d.Must("ln", "-s", d.CLI(), "bin/pinbox")
	d.Must("install", "-Dt", filepath.Join(d.UserHome, ".local/share/applications"), filepath.Join(root, "build/linux/pinbox.desktop"))
	d.Must("xdg-mime", "default", "pinbox.desktop", "x-scheme-handler/pinbox")
}

func (d *desk) pinboxDesktop(args ...string) *exec.Cmd {
	return d.Command(filepath.Join(d.Dir, "bin", "pinbox-desktop"), args...)
}

// start runs a program in a process group of its own, which ends with the test.
func (d *desk) start(cmd *exec.Cmd) *process {
	d.t.Helper()
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if testing.Verbose() {
		cmd.Stderr = os.Stderr
	}
	d.must(cmd.Start())
	p := &process{cmd: cmd, ended: make(chan struct{})}
	go func() {
		_ = cmd.Wait()
		close(p.ended)
	}()
	d.t.Cleanup(p.stop)
	return p
}

func (p *process) running() bool {
	select {
	case <-p.ended:
		return false
	default:
		return true
	}
}

func (p *process) stop() {
	if !p.running() {
		return
	}
	_ = syscall.Kill(-p.cmd.Process.Pid, syscall.SIGTERM)
	select {
	case <-p.ended:
	case <-time.After(10 * time.Second):
		_ = syscall.Kill(-p.cmd.Process.Pid, syscall.SIGKILL)
		<-p.ended
	}
}

// awaitExit waits for a program to end by itself, and without a failure.
func (d *desk) awaitExit(p *process) {
	d.t.Helper()
	d.Eventually("the program to end", func() bool { return !p.running() })
	if !p.cmd.ProcessState.Success() {
		d.t.Fatalf("the program ended with %s", p.cmd.ProcessState)
	}
}

// serve starts a program and waits until it has a name on the bus.
func (d *desk) serve(name, program string, args ...string) *process {
	d.t.Helper()
	p := d.start(d.Command(program, args...))
	d.Eventually(name, func() bool { return d.onBus(name) })
	return p
}

func (d *desk) onBus(name string) (owned bool) {
	d.must(d.bus.BusObject().Call("org.freedesktop.DBus.NameHasOwner", 0, name).Store(&owned))
	return owned
}

// windows returns the ids of Pinbox's visible windows.
func (d *desk) windows() []string {
	return strings.Fields(d.Run(d.Command("xdotool", "search", "--onlyvisible", "--name", "^Pinbox$")).Stdout)
}

func (d *desk) awaitWindow() string {
	d.t.Helper()
	var ids []string
	d.Eventually("one window", func() bool { ids = d.windows(); return len(ids) == 1 })
	return ids[0]
}

// closeWindow does what the window's own close button does.
func (d *desk) closeWindow() {
	d.t.Helper()
	d.Must("xdotool", "windowactivate", "--sync", d.awaitWindow())
	d.press("alt+F4")
	d.Eventually("the window to close", func() bool { return len(d.windows()) == 0 })
}

func (d *desk) press(keys ...string) { d.Must("xdotool", append([]string{"key"}, keys...)...) }
func (d *desk) typeText(text string) { d.Must("xdotool", "type", "--delay", "4", text) }

// screenshot keeps a picture of the screen in the folder that SCREENSHOTS names, if it is set.
func (d *desk) screenshot(name string) {
	if folder := os.Getenv("SCREENSHOTS"); folder != "" {
		time.Sleep(700 * time.Millisecond)
		d.Must("import", "-window", "root", filepath.Join(folder, name+".png"))
	}
}
