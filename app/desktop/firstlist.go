package desktop

import (
	"context"
	"fmt"
	"io/fs"
	"net/http"

	"github.com/wailsapp/wails/v2/pkg/options/assetserver"

	"pinbox/app/api"
	"pinbox/app/bridge"
	"pinbox/frontend"
)

// withFirstList lists the sandboxes while the web view starts, and sends them inside the page, whose
// first frame is then the whole screen. The page never waits for them.
func (a *app) withFirstList() assetserver.Middleware {
	listed := make(chan api.SandboxList, 1)
	a.tasks.Go(func() {
		ctx, stop := context.WithCancel(a.life)
		defer stop()
		_ = a.service.WatchSandboxes(ctx, api.Empty{}, func(list api.SandboxList) {
			if ctx.Err() == nil {
				listed <- list
			}
			stop()
		})
	})
	return firstListFrom(frontend.Files(), listed)
}

func firstListFrom(files fs.FS, listed <-chan api.SandboxList) assetserver.Middleware {
	return func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			// Under `wails dev` the page comes from Vite.
			if r.URL.Path != "/" || len(listed) == 0 || builtWith("dev") {
				next.ServeHTTP(w, r)
				return
			}
			page, _ := fs.ReadFile(files, "index.html")
			// Marshal escapes <, so no name can end the element.
			list, _ := bridge.Marshal(<-listed)
			w.Header().Set("Content-Type", "text/html; charset=utf-8")
			_, _ = fmt.Fprintf(w, `%s<script type="application/json" id="first-list">%s</script>`, page, list)
		})
	}
}
