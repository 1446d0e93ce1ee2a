package desktop

import (
	"fmt"
	"slices"

	"pinbox/app/api"
	"pinbox/backend/plain"
	"pinbox/backend/sandbox"
	"pinbox/backend/shortlist"
)

const (
	maxTraySandboxes = 15
	maxTrayLabel     = 60
)

// trayVerb is what a click in the tray does.
type trayVerb int

const (
	// doNothing marks a heading or a submenu, or a separator where there is no label.
	doNothing trayVerb = iota
	doShow
	doNew
	doCreate
	doOpen
	doStart
	doStop
	doQuit
)

// trayItem is one row of the tray's menu.
type trayItem struct {
	label string
	verb  trayVerb
	// subject is a repository's URL or a sandbox's id.
	subject  string
	children []trayItem
}

// trayMenu lays the menu out. It is a plain value, so that an unchanged one is not drawn again.
func trayMenu(repos shortlist.Shortlist, list api.SandboxList) []trayItem {
	menu := []trayItem{{label: "Show Pinbox", verb: doShow}, {label: "New sandbox…", verb: doNew}}
	section := func(heading string, items []trayItem) {
		if len(items) > 0 {
			menu = append(append(menu, trayItem{}, trayItem{label: heading}), items...)
		}
	}
	section("Create from", repoItems(repos))
	if list.EngineProblem != nil {
		menu = append(menu, trayItem{}, trayItem{label: trayLabel(list.EngineProblem.Message), verb: doShow})
	}
	section("Sandboxes", sandboxItems(list.Sandboxes))
	return append(menu, trayItem{}, trayItem{label: "Quit", verb: doQuit})
}

func repoItems(repos shortlist.Shortlist) []trayItem {
	var items []trayItem
	for _, repo := range repos.Favourites {
		items = append(items, trayItem{label: "★ " + trayLabel(repo.String()), verb: doCreate, subject: repo.URL()})
	}
	for _, repo := range repos.Recent {
		if !repos.IsFavourite(repo) {
			items = append(items, trayItem{label: trayLabel(repo.String()), verb: doCreate, subject: repo.URL()})
		}
	}
	return items
}

func sandboxItems(all []api.Sandbox) []trayItem {
	live := slices.DeleteFunc(slices.Clone(all), func(each api.Sandbox) bool { return each.Status == sandbox.Deleted })
	var items []trayItem
	for _, each := range live[:min(len(live), maxTraySandboxes)] {
		actions := []trayItem{{label: "Open", verb: doOpen, subject: each.ID}}
		switch each.Status {
		case sandbox.Running:
			actions = append(actions, trayItem{label: "Stop", verb: doStop, subject: each.ID})
		case sandbox.Stopped:
			actions = append(actions, trayItem{label: "Start", verb: doStart, subject: each.ID})
		}
		items = append(items, trayItem{label: fmt.Sprintf("%s · %s", trayLabel(each.Name), each.Status), children: actions})
	}
	if more := len(live) - len(items); more > 0 {
		items = append(items, trayItem{label: fmt.Sprintf("%d more…", more), verb: doShow})
	}
	return items
}

// trayLabel shortens text in the middle, since names tend to differ at the end.
func trayLabel(text string) string {
	runes := []rune(plain.Line(text))
	if len(runes) <= maxTrayLabel {
		return string(runes)
	}
	return string(runes[:maxTrayLabel/2-1]) + "…" + string(runes[len(runes)-maxTrayLabel/2:])
}
