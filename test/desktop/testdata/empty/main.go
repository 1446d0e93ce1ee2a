// Command empty is the least that a Wails app can be: the yardstick for the window's start.
package main

import (
	"log"
	"os"
	"testing/fstest"

	"github.com/wailsapp/wails/v2"
	"github.com/wailsapp/wails/v2/pkg/options"
	"github.com/wailsapp/wails/v2/pkg/options/assetserver"
)

func main() {
	page := fstest.MapFS{"index.html": {Data: []byte(`<body style="background: ` + os.Args[1] + `">Ready</body>`)}}
	if err := wails.Run(&options.App{Title: "Empty", Width: 1120, Height: 720, AssetServer: &assetserver.Options{Assets: page}}); err != nil {
		log.Fatal(err)
	}
}
