package desktop

import (
	"context"
	_ "embed"
	"strings"
	"time"

	"fyne.io/systray"
	"github.com/godbus/dbus/v5"
)

//go:embed icons/tray.png
var trayIcon []byte

// sessionBus connects until ctx ends. It starts no bus where there is none.
func sessionBus(ctx context.Context) (*dbus.Conn, error) {
	bus, err := dbus.SessionBusPrivateNoAutoStartup(dbus.WithContext(ctx))
	if err != nil {
		return nil, err
	}
	if err = bus.Auth(nil); err == nil {
		err = bus.Hello()
	}
	if err != nil {
		_ = bus.Close()
	}
	return bus, err
}

// hasDesktopServices reports whether notifications and a tray are possible at all.
func hasDesktopServices(ctx context.Context) bool {
	bus, err := sessionBus(ctx)
	return err == nil && bus.Close() == nil
}

func startTray(a *app) {
	a.whenStarted(func() {
		if !hasDesktopServices(a.life) {
			return
		}
		systray.SetIcon(trayIcon)
		systray.SetTitle("Pinbox")
		// The end function can panic, and the icon goes with the process anyway.
		start, _ := systray.RunWithExternalLoop(nil, nil)
		start()
		a.runTray()
	})
}

// closesToTray reports whether a panel is showing tray icons now. Plain GNOME has none.
func closesToTray(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	bus, err := sessionBus(ctx)
	if err != nil {
		return false
	}
	const watcher = "org.kde.StatusNotifierWatcher"
	var hosted bool
	return bus.Object(watcher, "/StatusNotifierWatcher").
		CallWithContext(ctx, "org.freedesktop.DBus.Properties.Get", dbus.FlagNoAutoStart, watcher, "IsStatusNotifierHostRegistered").
		Store(&hosted) == nil && hosted
}

// trayText keeps an underscore from marking a menu's access key.
func trayText(label string) string { return strings.ReplaceAll(label, "_", "__") }
