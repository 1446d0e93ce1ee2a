package desktop

import (
	"runtime"
	"slices"
)

// quitCommand is the one menu item that is not in the page's command table.
const quitCommand = "native.quit"

// menuItem is MenuItem in frontend/src/bridge/native.ts.
type menuItem struct {
	ID       string `json:"id"`
	Label    string `json:"label"`
	Menu     string `json:"menu"`
	Shortcut string `json:"shortcut"`
	Enabled  bool   `json:"enabled"`
	Divided  bool   `json:"divided"`
}

// menuGroup is one menu of the menu bar.
type menuGroup struct {
	title string
	items []menuItem
}

// menusOf sorts the page's commands into menus, in the order that people expect.
func menusOf(items []menuItem) []menuGroup {
	// A Mac has Quit in the app's own menu.
	if runtime.GOOS != "darwin" {
		items = append(items, menuItem{ID: quitCommand, Label: "Quit", Menu: "File", Enabled: true, Divided: true})
	}
	var menus []menuGroup
	for _, title := range []string{"File", "View", "Sandbox", "Help"} {
		own := slices.DeleteFunc(slices.Clone(items), func(item menuItem) bool { return item.Menu != title })
		if len(own) > 0 {
			menus = append(menus, menuGroup{title: title, items: own})
		}
	}
	return menus
}

func (a *app) runCommand(id string) {
	if id == quitCommand {
		a.quit()
	} else {
		a.intents.post(commandIntent(id))
	}
}
