package desktop

import (
	"context"
	"encoding/json"
	"errors"
	"net/url"
	"slices"
	"syscall"

	"github.com/pkg/browser"
	"github.com/wailsapp/wails/v2/pkg/runtime"

	"pinbox/app/api"
	"pinbox/app/bridge"
	"pinbox/backend/fault"
)

var (
	errURLRefused = fault.New(fault.Invalid, "url_refused", "Pinbox opens only web and mail addresses.", "")
	errNoBrowser  = fault.New(fault.Unavailable, "no_browser", "No browser could be started.", "Set a default browser, or copy the address into one.")
)

// choice is Choice in frontend/src/bridge/native.ts.
type choice struct {
	Kind  string `json:"kind"`
	Title string `json:"title"`
	Name  string `json:"name"`
}

// nativeHandlers are the operations that only a desktop has.
func (a *app) nativeHandlers() map[string]bridge.Handler {
	return map[string]bridge.Handler{
		"native.openURL": native(func(address string) (api.Empty, error) { return api.Empty{}, openURL(address) }),
		"native.copy":    native(func(text string) (api.Empty, error) { return api.Empty{}, runtime.ClipboardSetText(a.window, text) }),
		"native.paste":   native(func(api.Empty) (string, error) { return pasted(runtime.ClipboardGetText(a.window)) }),
		"native.choose":  native(a.choose),
		"native.setMenu": native(func(items []menuItem) (api.Empty, error) {
			a.painted() // The page sets its menus once it has painted.
			setMenus(a, menusOf(items))
			return api.Empty{}, nil
		}),
		"native.intents": func(ctx context.Context, _ []byte, emit func(any)) (any, *fault.Error) {
			a.intents.deliver(ctx, emit)
			return api.Empty{}, nil
		},
	}
}

// native makes a handler of a system call. Such a call cannot be cancelled, and a dialog may stay
// open, so the handler does not wait for it when the program quits.
func native[Request, Reply any](do func(Request) (Reply, error)) bridge.Handler {
	return func(ctx context.Context, body []byte, _ func(any)) (any, *fault.Error) {
		var request Request
		err := json.Unmarshal(body, &request)
		if err != nil {
			return nil, fault.From(err)
		}
		var reply Reply
		done := make(chan struct{})
		go func() {
			defer close(done)
			reply, err = do(request)
		}()
		select {
		case <-done:
			return reply, fault.From(err)
		case <-ctx.Done():
			return nil, fault.ErrCancelled
		}
	}
}

// pasted mends Wails on Windows, where a clipboard with no text is the error "completed successfully".
func pasted(text string, err error) (string, error) {
	if errors.Is(err, syscall.Errno(0)) {
		return text, nil
	}
	return text, err
}

// openURL does not use Wails' function, which refuses addresses with ~, ; or ! and reports nothing.
func openURL(address string) error {
	parsed, err := url.Parse(address)
	if err != nil || !slices.Contains([]string{"http", "https", "mailto"}, parsed.Scheme) {
		return errURLRefused
	}
	if browser.OpenURL(parsed.String()) != nil {
		return errNoBrowser
	}
	return nil
}

func (a *app) choose(c choice) (string, error) {
	switch c.Kind {
	case "folder":
		return runtime.OpenDirectoryDialog(a.window, runtime.OpenDialogOptions{Title: c.Title, CanCreateDirectories: true})
	case "save":
		return runtime.SaveFileDialog(a.window, runtime.SaveDialogOptions{Title: c.Title, DefaultFilename: c.Name, CanCreateDirectories: true})
	default:
		return runtime.OpenFileDialog(a.window, runtime.OpenDialogOptions{Title: c.Title})
	}
}
