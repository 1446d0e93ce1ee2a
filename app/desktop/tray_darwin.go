package desktop

import (
	"context"
	_ "embed"

	"fyne.io/systray"
)

//go:embed icons/tray-template.png
var trayIcon []byte

// startTray must be called on the main goroutine, before Wails takes it over.
func startTray(a *app) {
	ready := make(chan struct{})
	start, _ := systray.RunWithExternalLoop(func() { close(ready) }, nil)
	start()
	a.whenStarted(func() {
		select {
		case <-ready:
			systray.SetTemplateIcon(trayIcon, trayIcon)
			a.runTray()
		case <-a.life.Done():
		}
	})
}

// closesToTray is false because closing the window only hides it here. What reaches Pinbox is ⌘Q.
func closesToTray(context.Context) bool { return false }

func trayText(label string) string { return label }
