// Package desktop is the window, with its menus, tray, notifications and links. It is the only importer of Wails.
package desktop

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	goruntime "runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/wailsapp/wails/v2"
	"github.com/wailsapp/wails/v2/pkg/runtime"

	"pinbox/app/api"
	"pinbox/backend/fault"
	"pinbox/backend/home"
)

var errNoDisplay = fault.New(fault.Unavailable, "no_display", "There is no display for the window.", "Use the pinbox command, or `pinbox serve` and a browser.")

// paintWithin is how long the work that would slow the first frame waits for it.
const paintWithin = 2 * time.Second

// app is the running desktop program.
type app struct {
	service *api.Service
	page    *Page
	intents intents
	// window is the context that Wails' functions need. It is set before started is closed.
	window  context.Context
	started chan struct{}
	// painting ends with the page's first frame, or when that is overdue.
	painting context.Context
	painted  context.CancelFunc
	// life ends when the program quits, which then waits for tasks.
	life     context.Context
	end      context.CancelFunc
	tasks    sync.WaitGroup
	closing  sync.Mutex
	quitting atomic.Bool
	hidden   atomic.Bool
	// quickCreates has the sources that the tray is creating from.
	quickCreates sync.Map
	// canNotify is set before the tray has a menu.
	canNotify bool
}

// Main runs the desktop program and returns its exit code.
func Main() int {
	// `wails build` runs the program to write bindings, which the bridge does not use.
	if builtWith("bindings") {
		return 0
	}
	if slices.Contains(os.Args[1:], "--version") {
		fmt.Println("pinbox-desktop version", api.Version)
		return 0
	}
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "error:", fault.From(err))
		return 1
	}
	return 0
}

func run(args []string) error {
	folders, err := home.Find()
	if err != nil {
		return err
	}
	launch, err := launchOf(args)
	if err != nil {
		return err
	}
	instance := instanceIn(folders)
	release, first, err := instance.claimOrHandOver(launch)
	if err != nil || !first {
		return err
	}
	defer release()
	if goruntime.GOOS == "linux" && os.Getenv("DISPLAY")+os.Getenv("WAYLAND_DISPLAY") == "" {
		return errNoDisplay
	}

	a := &app{intents: newIntents(), started: make(chan struct{})}
	a.life, a.end = context.WithCancel(context.Background())
	defer a.end()
	a.painting, a.painted = context.WithTimeout(a.life, paintWithin)
	defer a.painted()
	if a.service, err = api.Open(a.life, folders); err != nil {
		return err
	}
	a.page = &Page{app: a}
	if launch.Link != "" {
		a.offerLink(launch.Link)
	}
	a.whenStarted(func() { _ = instance.receive(a.life, a.relaunched) })
	a.whenStarted(a.quitOnSignal)
	a.whenStarted(func() {
		<-a.painting.Done()
		a.service.Resume()
	})
	startTray(a)
	return wails.Run(a.options())
}

// whenStarted runs a task, which must end with a.life, once the window exists.
func (a *app) whenStarted(task func()) {
	a.tasks.Go(func() {
		<-a.started
		task()
	})
}

func (a *app) onStartup(ctx context.Context) {
	a.window = ctx
	close(a.started)
}

// onBeforeClose keeps the program running only where a tray can bring the window back.
func (a *app) onBeforeClose(context.Context) (prevent bool) {
	// Wails answers a signal too, so two calls may come at once.
	a.closing.Lock()
	defer a.closing.Unlock()
	if a.life.Err() != nil {
		return true
	}
	if !a.hidden.Load() {
		a.saveGeometry()
	}
	if !a.quitting.Load() && closesToTray(a.life) {
		a.hidden.Store(true)
		runtime.WindowHide(a.window)
		return true
	}
	// Done here, while the event loop still serves the calls that tasks may be waiting in.
	a.quitting.Store(true)
	a.end()
	a.page.close()
	a.tasks.Wait()
	_ = a.service.Close()
	return false
}

// quit leaves sandboxes running, and a creation under way to be resumed at the next start.
func (a *app) quit() {
	if !a.quitting.Swap(true) {
		go runtime.Quit(a.window)
	}
}

func (a *app) quitOnSignal() {
	signalled, stop := signal.NotifyContext(a.life, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	<-signalled.Done()
	a.quit()
}

// show brings the window to the front.
func (a *app) show() {
	<-a.started
	wasHidden := a.hidden.Swap(false)
	runtime.Show(a.window)
	runtime.WindowUnminimise(a.window)
	if wasHidden {
		a.restorePlace()
	}
}

// builtWith reports whether the program was built with a build tag.
func builtWith(tag string) bool {
	info, ok := debug.ReadBuildInfo()
	return ok && slices.ContainsFunc(info.Settings, func(setting debug.BuildSetting) bool {
		return setting.Key == "-tags" && slices.Contains(strings.Split(setting.Value, ","), tag)
	})
}
