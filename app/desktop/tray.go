package desktop

import (
	"reflect"
	"sync"

	"fyne.io/systray"

	"pinbox/app/api"
	"pinbox/backend/box"
	"pinbox/backend/fault"
	"pinbox/backend/sandbox"
	"pinbox/backend/shortlist"
)

// runTray keeps the tray's menu current, whichever process changes something, until the program quits.
func (a *app) runTray() {
	a.listenToNotifications()
	systray.SetTooltip("Pinbox")
	var (
		mu    sync.Mutex
		repos shortlist.Shortlist
		list  api.SandboxList
		shown []trayItem
	)
	update := func(change func()) {
		mu.Lock()
		defer mu.Unlock()
		change()
		if menu := trayMenu(repos, list); !reflect.DeepEqual(menu, shown) {
			shown = menu
			systray.ResetMenu()
			a.drawTray(menu, systray.AddMenuItem)
		}
	}
	update(func() {})
	<-a.painting.Done()
	var watches sync.WaitGroup
	watches.Go(func() {
		_ = a.service.WatchShortlist(a.life, api.Empty{}, func(next shortlist.Shortlist) { update(func() { repos = next }) })
	})
	watches.Go(func() {
		_ = a.service.WatchSandboxes(a.life, api.Empty{}, func(next api.SandboxList) { update(func() { list = next }) })
	})
	watches.Wait()
}

func (a *app) drawTray(items []trayItem, add func(title, tooltip string) *systray.MenuItem) {
	for _, item := range items {
		if item.label == "" {
			systray.AddSeparator()
			continue
		}
		switch row := add(trayText(item.label), ""); {
		case item.children != nil:
			a.drawTray(item.children, row.AddSubMenuItem)
		case item.verb == doNothing:
			row.Disable()
		default:
			go func() {
				for range row.ClickedCh { // It is closed when the menu is reset.
					go a.clicked(item)
				}
			}()
		}
	}
}

func (a *app) clicked(item trayItem) {
	switch item.verb {
	case doShow:
		a.show()
	case doNew:
		a.intents.post(commandIntent("new"))
		a.show()
	case doOpen:
		a.showSandbox(item.subject)
	case doCreate:
		a.quickCreate(item.subject)
	case doStart:
		_, err := a.service.StartSandbox(a.life, api.SandboxName{Name: item.subject})
		a.notifyFailure("The sandbox could not be started", item.subject, err)
	case doStop:
		_, err := a.service.StopSandbox(a.life, api.SandboxName{Name: item.subject})
		a.notifyFailure("The sandbox could not be stopped", item.subject, err)
	case doQuit:
		a.quit()
	}
}

// quickCreate makes a sandbox of a repository's default ref, and says how it went.
func (a *app) quickCreate(source string) {
	if _, underWay := a.quickCreates.LoadOrStore(source, true); underWay {
		return // A second click, before the first has shown anything.
	}
	defer a.quickCreates.Delete(source)
	created, err := a.service.CreateSandbox(a.life, api.CreateRequest{Source: source})
	if err != nil {
		a.notifyFailure("The sandbox could not be created", "", err)
		return
	}
	var asked *box.Question
	created, err = a.service.AwaitSandbox(a.life, created.ID, func(now api.Sandbox) {
		if now.Question != nil && !reflect.DeepEqual(asked, now.Question) {
			asked = now.Question
			a.notify(now.Name+" needs your answer", asked.Title, now.ID)
		}
	})
	switch {
	case err != nil: // The user has deleted it, or is quitting.
	case created.Status == sandbox.Running:
		a.notify(created.Name+" is ready", created.Repository+" · "+created.ShortRef+" → "+created.Pin().ShortCommit(), created.ID)
	case created.Failure != nil:
		a.notifyFailure(created.Name+" could not be created", created.ID, created.Failure)
	}
}

func (a *app) notifyFailure(title, sandboxID string, err error) {
	if failure := fault.From(err); failure != nil && failure.Kind != fault.Cancelled {
		a.notify(title, failure.Error(), sandboxID)
	}
}
