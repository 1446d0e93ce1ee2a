//go:build !(linux && (production || dev))

package desktop

import (
	"context"
	goruntime "runtime"
	"slices"
	"strings"

	"github.com/wailsapp/wails/v2/pkg/menu"
	"github.com/wailsapp/wails/v2/pkg/menu/keys"
	"github.com/wailsapp/wails/v2/pkg/runtime"
)

func prepareToolkit(*app) {}

func setMenus(a *app, menus []menuGroup) {
	onMac := goruntime.GOOS == "darwin"
	bar := menu.NewMenu()
	for _, group := range menus {
		submenu := bar.AddSubmenu(group.title)
		for at, item := range group.items {
			if item.Divided && at > 0 {
				submenu.AddSeparator()
			}
			entry := submenu.AddText(item.Label, nil, func(*menu.CallbackData) { a.runCommand(item.ID) })
			entry.Disabled = !item.Enabled
			switch {
			case onMac && strings.HasPrefix(item.Shortcut, "Mod+"):
				// The page sees a key first, and the menu only those that the page leaves.
				entry.Accelerator, _ = keys.Parse(strings.Replace(item.Shortcut, "Mod", "CmdOrCtrl", 1))
			case !onMac && item.Shortcut != "":
				// Only a hint: on Windows the page and an accelerator would both act.
				entry.Label += "\t" + strings.Replace(item.Shortcut, "Mod", "Ctrl", 1)
			}
		}
	}
	if onMac {
		// Without the Edit menu, ⌘C and ⌘V do nothing.
		bar.Items = slices.Insert(bar.Items, min(1, len(bar.Items)), menu.EditMenu())
		bar.Prepend(menu.AppMenu())
		bar.Append(menu.WindowMenu())
	}
	runtime.MenuSetApplicationMenu(a.window, bar)
}

// moveWindow undoes a mismatch in Wails on Windows, which sets a position relative to the window's
// screen and reports it relative to the first.
func moveWindow(window context.Context, x, y int) {
	var left, top int
	if goruntime.GOOS == "windows" {
		runtime.WindowSetPosition(window, 0, 0)
		left, top = runtime.WindowGetPosition(window)
	}
	runtime.WindowSetPosition(window, x-left, y-top)
}
