#!/bin/sh
# Renders every icon from frontend/public/icon.svg. It needs rsvg-convert and ImageMagick.
set -eu
cd "$(dirname "$0")/.."
source=frontend/public/icon.svg
icons=app/desktop/icons

rsvg-convert -w 256 "$source" >$icons/app.png
rsvg-convert -w 64 "$source" >$icons/tray.png
convert $icons/app.png -define icon:auto-resize=32,24,16 $icons/tray.ico
convert $icons/app.png -define icon:auto-resize=64,48,32,16 build/windows/icon.ico
# A Mac's app icon has a margin, and its menu bar takes the outline alone.
rsvg-convert -w 824 "$source" | convert - -background none -gravity center -extent 1024x1024 -strip build/appicon.png
sed 's/<rect[^>]*>//; s/#fff/#000/; s/viewBox="[^"]*"/viewBox="8 7 48 48"/' "$source" | rsvg-convert -w 44 >$icons/tray-template.png
