//go:build production || dev

package desktop

import (
	"context"

	"github.com/godbus/dbus/v5"
)

const (
	portalSettings = "org.freedesktop.portal.Settings"
	appearance     = "org.freedesktop.appearance"
	colourScheme   = "color-scheme"
	prefersDark    = 1
)

// followColourScheme reports the desktop's dark mode until ctx ends. GTK 3 does not ask for it.
func followColourScheme(ctx context.Context, apply func(dark bool)) {
	bus, err := sessionBus(ctx)
	if err != nil {
		return
	}
	defer bus.Close()
	changes := make(chan *dbus.Signal, 8)
	bus.Signal(changes)
	if bus.AddMatchSignal(dbus.WithMatchInterface(portalSettings), dbus.WithMatchArg(0, appearance), dbus.WithMatchArg(1, colourScheme)) != nil {
		return
	}
	portal := bus.Object("org.freedesktop.portal.Desktop", "/org/freedesktop/portal/desktop")
	var scheme uint32
	// With no preference, GTK's own settings stand.
	if portal.CallWithContext(ctx, portalSettings+".Read", 0, appearance, colourScheme).Store(&scheme) == nil && scheme == prefersDark {
		apply(true)
	}
	for change := range changes {
		if dbus.Store(change.Body, new(string), new(string), &scheme) == nil {
			apply(scheme == prefersDark)
		}
	}
}
