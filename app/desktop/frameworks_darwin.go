//go:build production || dev

package desktop

// Wails' file dialogs need this framework, and only `wails build` would add it.

// #cgo LDFLAGS: -framework UniformTypeIdentifiers
import "C"
