#!/bin/sh
# Usage: install.sh install|uninstall PREFIX [DESTDIR]
# Puts the programs in build/bin, their completions and the desktop entry under PREFIX, or removes them.
set -eu
action=$1 prefix=$2 stage=${3:-}
cd "$(dirname "$0")/.."
case $prefix in
/*) ;;
\~/*) prefix=$HOME/${prefix#??} ;;
*) prefix=$PWD/$prefix ;;
esac
root=$stage$prefix

# put MODE PATH writes stdin to PATH under the prefix. A running program is replaced, not overwritten.
put() {
	if [ "$action" = install ]; then
		mkdir -p "$(dirname "$root/$2")"
		cat >"$root/$2.new"
		chmod "$1" "$root/$2.new"
		mv -f "$root/$2.new" "$root/$2"
	else
		rm -f "$root/$2"
	fi
}

# from COMMAND... runs a command that makes a file's content, where that is needed.
from() { [ "$action" != install ] || "$@"; }

desktop_entry() {
	program=$prefix/bin/pinbox-desktop
	[ "$prefix" != /usr ] || program=pinbox-desktop
	# Quoted only where needed, because xdg-open's own reader does not understand quotes.
	case $program in *[!A-Za-z0-9/._+-]*)
		program=\"$(printf %s "$program" | sed 's/\\/\\\\\\\\/g; s/["`$]/\\\\&/g; s/%/%%/g')\"
		;;
	esac
	grep -v '^Exec=' build/linux/pinbox.desktop
	printf 'Exec=%s %%u\n' "$program"
}

from test -x build/bin/pinbox -a -x build/bin/pinbox-desktop
umask 022
from cat build/bin/pinbox | put 755 bin/pinbox
from cat build/bin/pinbox-desktop | put 755 bin/pinbox-desktop
from build/bin/pinbox completion bash | put 644 share/bash-completion/completions/pinbox
from build/bin/pinbox completion zsh | put 644 share/zsh/site-functions/_pinbox
from build/bin/pinbox completion fish | put 644 share/fish/vendor_completions.d/pinbox.fish
if [ "$(uname)" = Linux ]; then
	from desktop_entry | put 644 share/applications/pinbox.desktop
	put 644 share/icons/hicolor/scalable/apps/pinbox.svg <frontend/public/icon.svg
	put 644 share/icons/hicolor/256x256/apps/pinbox.png <app/desktop/icons/app.png
	# Either of these makes pinbox:// links work. A package manager does it for a staged tree.
	if [ -z "$stage" ]; then
		update-desktop-database -q "$root/share/applications" 2>/dev/null || from xdg-mime default pinbox.desktop x-scheme-handler/pinbox || true
	fi
fi

if [ "$action" = install ] && [ -z "$stage" ]; then
	echo "Installed pinbox and pinbox-desktop in $prefix/bin."
	case :$PATH: in *:"$prefix/bin":*) ;; *) echo "Add that folder to your PATH." ;; esac
fi
