#!/bin/bash
# Runs the script in $1 with the secrets that arrive on stdin. They come as NUL-ended fields:
# "grant" URL USER TOKEN, "env" NAME=VALUE, and at last "end". The rest of stdin is the script's.
set -euo pipefail
for file in /run/pinbox/auth.*; do
	[[ ! -e $file || -d /proc/${file##*.} ]] || rm -f "$file"
done
export PINBOX_AUTH=/run/pinbox/auth.$$
trap 'rm -f "$PINBOX_AUTH"' EXIT
umask 077
while IFS= read -rd '' kind && [[ $kind != end ]]; do
	if [[ $kind == grant ]]; then
		IFS= read -rd '' url && IFS= read -rd '' user && IFS= read -rd '' token
		printf '%s\0' "$url" "$user" "$token"
	else
		IFS= read -rd '' setting
		export "${setting?}"
	fi
done >"$PINBOX_AUTH"
[[ $kind == end ]]
unset token setting
umask 022
bash -euo pipefail -c "$1" courier "${@:2}"
