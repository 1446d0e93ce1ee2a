// Package frontend holds the built UI, for the window and for browsers.
package frontend

import (
	"embed"
	"io/fs"
)

// ContentSecurityPolicy lets the page load and reach nothing but its own origin. Inline styles are
// allowed because xterm.js and Svelte's transitions write them.
const ContentSecurityPolicy = "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; " +
	"img-src 'self' data:; font-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

//go:embed all:dist
var built embed.FS

// Files returns what `npm run build` wrote. It has no index.html if that was never run.
func Files() fs.FS {
	files, _ := fs.Sub(built, "dist") // Only an invalid name fails.
	return files
}
