#!/bin/sh
# Installs the system packages that are missing for the named jobs, and says so.
# Jobs: build (the window), lab (the demo and benchmarks), test (the rest of the tests), package.
set -eu
PATH=$PATH:/usr/sbin:/sbin

missing='' packages='' formulae=''

# want NAME DEBIAN_PACKAGES [HOMEBREW_FORMULA]
want() {
	missing="$missing $1" formulae="$formulae ${3:-}"
	case "$packages " in *" $2 "*) ;; *) packages="$packages $2" ;; esac
}

# program NAME DEBIAN_PACKAGES [HOMEBREW_FORMULA]
program() {
	command -v "$1" >/dev/null 2>&1 || want "$@"
}

linux() { [ "$(uname)" = Linux ]; }
root() { [ "$(id -u)" = 0 ]; }

for tool in go node npm; do
	command -v $tool >/dev/null 2>&1 || {
		echo "setup: $tool is missing. Install Go 1.26 (https://go.dev/dl) and Node.js 20.19 or later (https://nodejs.org)." >&2
		exit 1
	}
done

for job in "$@"; do
	case $job in
	build)
		if linux; then
			program pkg-config pkg-config
			pkg-config --exists gtk+-3.0 2>/dev/null || want GTK libgtk-3-dev
			pkg-config --exists webkit2gtk-4.1 2>/dev/null || want WebKitGTK libwebkit2gtk-4.1-dev
		fi
		;;
	lab)
		program git 'git ca-certificates' git
		program gh gh gh
		program docker docker.io
		if linux && root; then # Others use their own engine.
			program dockerd docker.io
			program iptables iptables
			program ip iproute2
			program nsenter util-linux
			program debootstrap debootstrap
		fi
		;;
	package)
		program zip zip zip
		if linux; then program makensis nsis; fi
		;;
	test)
		program git-lfs git-lfs git-lfs
		program shellcheck shellcheck shellcheck
		program ssh openssh-client
		program rsync rsync rsync
		program curl curl
		if linux; then
			program podman 'podman runc catatonit containernetworking-plugins'
			program dbus-daemon dbus
			program gnome-keyring-daemon gnome-keyring
			program Xvfb 'xvfb xauth fonts-dejavu-core'
			program xdotool xdotool
			program import imagemagick
			program chromium chromium
			# A desktop for the window: a window manager, a tray, notifications and accessibility.
			program openbox openbox
			program xfce4-panel 'xfce4-panel xfconf'
			program dunst dunst
			program xdg-open xdg-utils
			program xclip xclip
			program pgrep procps
			program ss iproute2
			[ -x /usr/libexec/at-spi2-registryd ] || want AT-SPI at-spi2-core
		fi
		;;
	*)
		echo "setup: unknown job $job" >&2
		exit 2
		;;
	esac
done
[ -n "$missing" ] || exit 0

if ! command -v apt-get >/dev/null 2>&1; then
	echo "setup: missing:$missing" >&2
	if linux; then
		echo "Install your distribution's counterparts of these Debian packages, then run this again:$packages" >&2
	else
		echo "Install Docker Desktop, OrbStack or Colima if docker is listed, and the rest with: brew install$formulae" >&2
	fi
	exit 1
fi

sudo=''
if ! root; then
	sudo=sudo
	command -v sudo >/dev/null 2>&1 || {
		echo "setup: missing:$missing. As root, run: apt-get install$packages" >&2
		exit 1
	}
fi
echo "setup: missing:$missing"
$sudo apt-get update -qq
case $packages in *docker.io*)
	# From Debian 13 on, the client is a package of its own.
	if apt-cache show docker-cli 2>/dev/null | grep -q .; then packages="$packages docker-cli"; fi
	;;
esac
echo "setup: installing with apt-get:$packages"
# shellcheck disable=SC2086 # The list is split on purpose.
$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends $packages >/dev/null
