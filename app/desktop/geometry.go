package desktop

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"github.com/wailsapp/wails/v2/pkg/runtime"
)

const (
	minWidth, minHeight         = 800, 560
	defaultWidth, defaultHeight = 1120, 720
)

// geometry is the window's remembered size and place.
type geometry struct {
	Width     int  `json:"width"`
	Height    int  `json:"height"`
	X         int  `json:"x"`
	Y         int  `json:"y"`
	Maximised bool `json:"maximised"`
	// Screens describes the screens that X and Y are for. With others, that place may be out of sight.
	Screens string `json:"screens"`
}

func (a *app) geometryFile() string { return filepath.Join(a.service.Folders().Data, "window.json") }

func (a *app) loadGeometry() geometry {
	var saved geometry
	content, _ := os.ReadFile(a.geometryFile())
	if json.Unmarshal(content, &saved) != nil || saved.Width < minWidth || saved.Height < minHeight {
		return geometry{Width: defaultWidth, Height: defaultHeight}
	}
	return saved
}

func (a *app) saveGeometry() {
	saved := a.loadGeometry()
	saved.Maximised = runtime.WindowIsMaximised(a.window)
	if runtime.WindowIsNormal(a.window) {
		saved.Width, saved.Height = runtime.WindowGetSize(a.window)
		saved.X, saved.Y = runtime.WindowGetPosition(a.window)
		saved.Screens = a.screens()
	}
	if content, err := json.Marshal(saved); err == nil {
		_ = os.WriteFile(a.geometryFile(), content, 0o600)
	}
}

func (a *app) restorePlace() {
	if saved := a.loadGeometry(); !saved.Maximised && saved.Screens != "" && saved.Screens == a.screens() {
		moveWindow(a.window, saved.X, saved.Y)
	}
}

func (a *app) screens() string {
	screens, _ := runtime.ScreenGetAll(a.window)
	text := ""
	for _, screen := range screens {
		text += fmt.Sprintf("%dx%d;", screen.Size.Width, screen.Size.Height)
	}
	return text
}
