package desktop

import (
	"crypto/rand"
	goruntime "runtime"
	"strings"

	"github.com/wailsapp/wails/v2/pkg/runtime"

	"pinbox/backend/plain"
)

// clickAction is what Wails reports for a click on a notification's body.
const clickAction = "DEFAULT_ACTION"

func (a *app) listenToNotifications() {
	if a.canNotify = runtime.InitializeNotifications(a.window) == nil; !a.canNotify {
		return
	}
	runtime.OnNotificationResponse(a.window, func(result runtime.NotificationResult) {
		if result.Error == nil && result.Response.ActionIdentifier == clickAction {
			id, _ := result.Response.UserInfo["sandbox"].(string)
			a.showSandbox(id)
		}
	})
}

// notify tells the user something, and leads to a sandbox if there is an id. Where notifications
// do not work, the window is shown in their place.
func (a *app) notify(title, body, sandboxID string) {
	if a.life.Err() != nil || a.canNotify && a.send(plain.Line(title), plain.Line(body), sandboxID) {
		return
	}
	a.showSandbox(sandboxID)
	if sandboxID == "" {
		_, _ = runtime.MessageDialog(a.window, runtime.MessageDialogOptions{Type: runtime.ErrorDialog, Title: title, Message: body})
	}
}

func (a *app) send(title, body, sandboxID string) bool {
	if goruntime.GOOS == "linux" { // The body is markup there.
		body = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(body)
	}
	allowed, _ := runtime.RequestNotificationAuthorization(a.window)
	return allowed && runtime.SendNotification(a.window, runtime.NotificationOptions{
		ID: rand.Text(), Title: title, Body: body, Data: map[string]any{"sandbox": sandboxID},
	}) == nil
}

func (a *app) showSandbox(id string) {
	if id != "" {
		a.intents.post(showIntent(id))
	}
	a.show()
}
