//go:build production || dev

package desktop

// Wails cannot change a GTK menu bar once it is shown, and its accelerators would take keys such
// as Ctrl+K away from the terminal. So the bar is ours, and its shortcuts are only hints.

/*
#cgo pkg-config: gtk+-3.0
#include <stdlib.h>
#include "toolkit_linux.h"
*/
import "C"

import (
	"context"
	"os"
	"strings"
	"unsafe"
)

const noGPURenderer = "WEBKIT_DISABLE_DMABUF_RENDERER"

// menuOwner receives the clicks that GTK reports.
var menuOwner *app

func prepareToolkit(a *app) {
	menuOwner = a
	// Wails turns the GPU off, and WebKit would still set up a renderer for it.
	if _, set := os.LookupEnv(noGPURenderer); !set {
		_ = os.Setenv(noGPURenderer, "1")
	}
	// The bar has its place before the page is laid out, or the page would be laid out and drawn twice.
	a.whenStarted(func() { setMenus(a, menusOf(nil)) })
	a.tasks.Go(func() { followColourScheme(a.life, func(dark bool) { C.pinbox_prefer_dark(C.bool(dark)) }) })
}

func setMenus(_ *app, menus []menuGroup) {
	var texts []*C.char
	text := func(value string) *C.char {
		texts = append(texts, C.CString(value))
		return texts[len(texts)-1]
	}
	accelerator := strings.NewReplacer("Mod+", "<Control>", "Shift+", "<Shift>", "Alt+", "<Alt>",
		",", "comma", ".", "period", "/", "slash", "`", "grave", "Enter", "Return", "Backspace", "BackSpace")
	bar := C.g_menu_new()
	for _, group := range menus {
		submenu := C.pinbox_add_menu(bar, text("_"+group.title))
		var section *C.GMenu
		for at, item := range group.items {
			if item.Divided || at == 0 {
				section = C.pinbox_add_section(submenu)
			}
			label := strings.ReplaceAll(item.Label, "_", "__")
			C.pinbox_add_item(section, text(item.ID), text(label), text(accelerator.Replace(item.Shortcut)), C.bool(item.Enabled))
		}
	}
	C.pinbox_set_menu_bar(bar)
	for _, allocated := range texts {
		C.free(unsafe.Pointer(allocated))
	}
}

func moveWindow(_ context.Context, x, y int) { C.pinbox_move(C.int(x), C.int(y)) }

//export pinboxMenuClicked
func pinboxMenuClicked(id *C.char) { menuOwner.runCommand(C.GoString(id)) }
