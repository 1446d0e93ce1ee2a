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
		// A Mac's app stays in the Dock when its window is closed.
		HideWindowOnClose: goruntime.GOOS == "darwin",
		AssetServer: &assetserver.Options{
			Assets:     frontend.Files(),
			Middleware: assetserver.ChainMiddleware(withContentSecurityPolicy, a.withFirstList()),
		},
		Bind:          []any{a.page},
		OnStartup:     a.onStartup,
		OnBeforeClose: a.onBeforeClose,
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
		// No white flash: the GTK theme's colour shows through until the page has painted.
		window.BackgroundColour = &options.RGBA{}
		a.whenStarted(a.restorePlace)
	} else {
		// These web views start white, so the window waits for the page.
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
