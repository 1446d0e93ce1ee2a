package desktop

import (
	"testing"
	"time"

	"github.com/godbus/dbus/v5"
)

func isLight(rgb uint32) bool { return rgb>>16 > 0xe0 && rgb&0xff > 0xe0 }

// mostOfThePane is half of the points that pixels.count looks at.
const mostOfThePane = 1800

func TestADarkDesktopGetsNoWhiteFlash(t *testing.T) {
	d := newDesk(t)
	d.install()
	d.startReader()
	// A desktop's portal needs its whole desktop, so the test answers for the one setting.
	const portal, settings, appearance = "/org/freedesktop/portal/desktop", "org.freedesktop.portal.Settings", "org.freedesktop.appearance"
	d.must(d.bus.ExportMethodTable(map[string]any{"Read": func(_, _ string) (dbus.Variant, *dbus.Error) {
		return dbus.MakeVariant(dbus.MakeVariant(uint32(1))), nil
	}}, portal, settings))
	_, err := d.bus.RequestName("org.freedesktop.portal.Desktop", 0)
	d.must(err)

	screen := d.pixels()
	started, lightest := make(chan struct{}), make(chan int)
	go func() {
		for most := 0; ; most = max(most, screen.count(detailPane, isLight)) {
			select {
			case <-started:
				lightest <- most
				return
			case <-time.After(2 * time.Millisecond):
			}
		}
	}()
	func() {
		defer func() {
			close(started)
			if most := <-lightest; most > mostOfThePane {
				t.Errorf("%d points were light during the start", most)
			}
		}()
		d.start(d.pinboxDesktop())
		d.see("Make a sandbox")
		d.Eventually("the page's paint", func() bool { return screen.count(detailPane, isLight) > 0 })
		d.screenshot("dark")
	}()

	d.must(d.bus.Emit(portal, settings+".SettingChanged", appearance, "color-scheme", dbus.MakeVariant(uint32(2))))
	d.Eventually("the window to turn light", func() bool { return screen.count(detailPane, isLight) > mostOfThePane })
}
