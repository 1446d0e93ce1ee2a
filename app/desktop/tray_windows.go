package desktop

import (
	"context"
	_ "embed"
	"runtime"
	"strings"

	"fyne.io/systray"
)

//go:embed icons/tray.ico
var trayIcon []byte

func startTray(a *app) {
	a.whenStarted(func() {
		// The icon's window and its message loop must be on one thread.
		runtime.LockOSThread()
		systray.SetOnTapped(a.show)
		systray.Run(func() {
			systray.SetIcon(trayIcon)
			go func() {
				a.runTray()
				systray.Quit()
			}()
		}, nil)
	})
}

func closesToTray(context.Context) bool { return true }

// trayText keeps an ampersand from marking a menu's access key.
func trayText(label string) string { return strings.ReplaceAll(label, "&", "&&") }
