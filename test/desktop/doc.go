// Package desktop tests the built desktop program on a real X server, session bus, window manager,
// panel and notification daemon. It runs on Linux only.
package desktop
