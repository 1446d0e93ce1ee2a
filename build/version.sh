#!/bin/sh
# Prints the version: 1.2.3 at the tag v1.2.3, 1.2.3+4.gabc1234 four commits later, and
# 0.0.0+COMMITS.gabc1234 before the first tag. Outside a clone it is 0.0.0.
cd "$(dirname "$0")/.." || exit
if [ ! -e .git ]; then
	echo 0.0.0
elif described=$(git describe --tags --match 'v[0-9]*' 2>/dev/null); then
	echo "${described#v}" | sed -E 's/-([0-9]+)-(g[0-9a-f]+)$/+\1.\2/'
else
	echo "0.0.0+$(git rev-list --count HEAD).g$(git rev-parse --short HEAD)"
fi
