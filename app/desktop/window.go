package desktop

import (
	"context"
	_ "embed"
	"net/http"
	goruntime "runtime"

	"github.com/wailsapp/wails/v2/pkg/options"
	"github.com/wailsapp/wails/v2/pkg/options/assetserver"
	"github.com/wailsapp/wails/v2/pkg/options/linux"
	"github.com/wailsapp/wails/v2/pkg/options/mac"
	"github.com/wailsapp/wails/v2/pkg/options/windows"
	"github.com/wailsapp/wails/v2/pkg/runtime"

	"pinbox/app/api"
	"pinbox/frontend"
)

//go:embed icons/app.png
var appIcon []byte

func (a *app) options() *options.App {
	saved := a.loadGeometry()
	window := &options.App{
		Title: "Pinbox", Width: saved.Width, Height: saved.Height, MinWidth: minWidth, MinHeight: minHeight,
		// No white flash: the window has the system's own colour until the page has painted.
		BackgroundColour: &options.RGBA{},
		// A Mac's app stays in the Dock when its window is closed.
		HideWindowOnClose: goruntime.GOOS == "darwin",
		AssetServer:       &assetserver.Options{Assets: frontend.Files(), Middleware: withContentSecurityPolicy},
		Bind:              []any{a.page},
		OnStartup:         a.onStartup,
		OnBeforeClose:     a.onBeforeClose,
		// Software rendering: WebKitGTK shows a blank window on some GPUs.
		Linux:   &linux.Options{Icon: appIcon, ProgramName: "pinbox", WebviewGpuPolicy: linux.WebviewGpuPolicyNever},
		Windows: &windows.Options{Theme: windows.SystemDefault},
		Mac: &mac.Options{
			About:     &mac.AboutInfo{Title: "Pinbox", Message: "Version " + api.Version, Icon: appIcon},
			OnUrlOpen: func(link string) { go a.relaunched(launch{Link: link}) },
		},
	}
	if saved.Maximised {
		window.WindowStartState = options.Maximised
	}
	if goruntime.GOOS == "linux" {
		a.whenStarted(a.restorePlace)
	} else {
		// Their web views start white, so the window waits for the page. On Linux, Wails would show and hide it.
		window.StartHidden = true
		window.OnDomReady = func(ctx context.Context) {
			<-a.started
			a.restorePlace()
			runtime.WindowShow(ctx)
		}
	}
	prepareToolkit(a)
	return window
}

func withContentSecurityPolicy(next http.Handler) http.Handler {
	// Under `wails dev` the page also talks to Vite.
	if builtWith("dev") {
		return next
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", frontend.ContentSecurityPolicy)
		next.ServeHTTP(w, r)
	})
}
