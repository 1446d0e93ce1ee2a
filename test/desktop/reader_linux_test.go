package desktop

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/godbus/dbus/v5"
)

const atspi = "org.a11y.atspi."

// element is a part of a window, as a screen reader finds it.
type element struct {
	Program string
	Path    dbus.ObjectPath
}

// startReader lets the test read windows that start after it.
func (d *desk) startReader() {
	d.Setenv("AT_SPI_BUS_ADDRESS", d.Getenv("DBUS_SESSION_BUS_ADDRESS"))
	d.Setenv("WEBKIT_A11Y_BUS_ADDRESS", d.Getenv("DBUS_SESSION_BUS_ADDRESS"))
	d.Setenv("NO_AT_BRIDGE", "")
	d.serve(atspi+"Registry", "/usr/libexec/at-spi2-registryd")
}

// walk visits the elements of all windows, until visit returns true.
func (d *desk) walk(visit func(object dbus.BusObject, name string) bool) bool {
	var from func(e element) bool
	from = func(e element) bool {
		object := d.bus.Object(e.Program, e.Path)
		var name string
		var children []element
		// An element may go while it is read.
		_ = object.StoreProperty(atspi+"Accessible.Name", &name)
		_ = object.Call(atspi+"Accessible.GetChildren", 0).Store(&children)
		// GTK leaves the page out of that list, since it is in another process.
		var page element
		if len(children) <= 1 && isWidget(object) && object.Call(atspi+"Accessible.GetChildAtIndex", 0, int32(0)).Store(&page) == nil && !strings.HasSuffix(string(page.Path), "/null") {
			children = []element{page}
		}
		return visit(object, name) || slices.ContainsFunc(children, from)
	}
	return from(element{atspi + "Registry", "/org/a11y/atspi/accessible/root"})
}

// isWidget tells GTK's elements, which are numbered, from the page's.
func isWidget(object dbus.BusObject) bool {
	_, err := strconv.Atoi(path.Base(string(object.Path())))
	return err == nil
}

func (d *desk) read() string {
	var all []string
	d.walk(func(object dbus.BusObject, name string) bool {
		var text string
		// GTK's own widgets have names, and complain when they are asked for a text.
		if !isWidget(object) && !strings.HasSuffix(string(object.Path()), "/root") {
			_ = object.Call(atspi+"Text.GetText", 0, int32(0), int32(-1)).Store(&text)
		}
		all = append(all, strings.Fields(strings.ReplaceAll(name+" "+text, "\ufffc", " "))...)
		return false
	})
	return strings.Join(all, " ")
}

// see waits until the screen has all the texts at once.
func (d *desk) see(texts ...string) {
	d.t.Helper()
	var screen string
	defer func() {
		if d.t.Failed() {
			d.t.Log("the screen has:", screen)
			d.screenshot("failure")
		}
	}()
	d.Eventually(strings.Join(texts, " and ")+" on the screen", func() bool {
		screen = d.read()
		return !slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(screen, text) })
	})
}

func (d *desk) seeNo(text string) {
	d.t.Helper()
	d.Eventually(text+" to leave the screen", func() bool { return !strings.Contains(d.read(), text) })
}

// click presses the button or menu item with a name.
func (d *desk) click(wanted string) {
	d.t.Helper()
	d.Eventually(wanted+" to click", func() bool {
		return d.walk(func(object dbus.BusObject, name string) (done bool) {
			return name == wanted && object.Call(atspi+"Action.DoAction", 0, int32(0)).Store(&done) == nil && done
		})
	})
}
