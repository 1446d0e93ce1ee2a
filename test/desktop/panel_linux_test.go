package desktop

import (
	"path/filepath"
	"strings"

	"github.com/godbus/dbus/v5"
)

const watcher = "org.kde.StatusNotifierWatcher"

// A panel along the top with nothing but a tray, at its left end.
const panelConfig = `<channel name="xfce4-panel" version="1.0">
<property name="configver" type="int" value="2"/>
<property name="panels" type="array"><value type="int" value="1"/><property name="panel-1" type="empty">
<property name="position" type="string" value="p=6;x=0;y=0"/><property name="length" type="uint" value="100"/>
<property name="size" type="uint" value="32"/><property name="position-locked" type="bool" value="true"/>
<property name="plugin-ids" type="array"><value type="int" value="1"/></property></property></property>
<property name="plugins" type="empty"><property name="plugin-1" type="string" value="systray"/></property>
</channel>`

// startPanel starts Xfce's panel and dunst. The reader does not see them.
func (d *desk) startPanel() *process {
	d.WriteFile(filepath.Join(d.UserHome, ".config/xfce4/xfconf/xfce-perchannel-xml/xfce4-panel.xml"), panelConfig)
	d.serve("org.xfce.Xfconf", "sh", "-c", "exec /usr/lib/*/xfce4/xfconf/xfconfd")
	d.serve("org.freedesktop.Notifications", "dunst")
	return d.serve(watcher, "env", "NO_AT_BRIDGE=1", "xfce4-panel", "--disable-wm-check")
}

// trayRow is a row of a tray menu, as com.canonical.dbusmenu has it.
type trayRow struct {
	ID         int32
	Properties map[string]dbus.Variant
	Children   []dbus.Variant
}

// trayMenu returns the menu of the panel's one icon, and its rows' ids by their "label/label" paths.
func (d *desk) trayMenu() (dbus.BusObject, map[string]int32) {
	var icons []string
	_ = d.bus.Object(watcher, "/StatusNotifierWatcher").StoreProperty(watcher+".RegisteredStatusNotifierItems", &icons)
	if len(icons) != 1 {
		return nil, nil
	}
	program, _, _ := strings.Cut(icons[0], "/")
	menu := d.bus.Object(program, "/StatusNotifierItem/menu")
	var root trayRow
	_ = menu.Call("com.canonical.dbusmenu.GetLayout", 0, int32(0), int32(-1), []string{}).Store(new(uint32), &root)
	rows := map[string]int32{}
	var collect func(prefix string, parent trayRow)
	collect = func(prefix string, parent trayRow) {
		for _, child := range parent.Children {
			var row trayRow
			d.must(child.Store(&row))
			label, _ := row.Properties["label"].Value().(string)
			rows[prefix+label] = row.ID
			collect(prefix+label+"/", row)
		}
	}
	collect("", root)
	return menu, rows
}

// awaitTray waits until the menu has been drawn to its end and has a row.
func (d *desk) awaitTray(path string) (menu dbus.BusObject, id int32) {
	d.t.Helper()
	d.Eventually(path+" in the tray", func() bool {
		var rows map[string]int32
		menu, rows = d.trayMenu()
		id = rows[path]
		return id != 0 && rows["Quit"] != 0
	})
	return menu, id
}

func (d *desk) clickTray(path string) {
	d.t.Helper()
	menu, id := d.awaitTray(path)
	d.must(menu.Call("com.canonical.dbusmenu.Event", dbus.FlagNoReplyExpected, id, "clicked", dbus.MakeVariant(""), uint32(0)).Err)
}

// clickNotification waits for a notification, clicks it, and checks what it said.
func (d *desk) clickNotification(text string) {
	d.t.Helper()
	d.Eventually("a notification", func() bool { return d.Must("dunstctl", "count", "displayed") != "0" })
	d.screenshot("notification")
	d.Must("dunstctl", "action")
	d.Must("dunstctl", "close-all")
	if history := d.Must("dunstctl", "history"); !strings.Contains(history, text) {
		d.t.Fatalf("no notification said %q:\n%s", text, history)
	}
}
