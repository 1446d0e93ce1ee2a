// Command pinbox-desktop is Pinbox's window and tray. `wails build` needs it at the root.
package main

import (
	"os"

	"pinbox/app/desktop"
)

func main() { os.Exit(desktop.Main()) }
