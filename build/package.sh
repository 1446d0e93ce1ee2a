#!/bin/sh
# Writes packages to build/bin. `make package` runs it, with the UI built and the versions set.
# Each argument is one of linux, windows, mac and cli.
set -eu
cd "$(dirname "$0")/.."
: "${VERSION:?}" "${LDFLAGS_GO:?}" "${NFPM_VERSION:?}"
out=$PWD/build/bin
stage=$out/stage
# Windows and macOS take only numbers.
numbers=${VERSION%%[-+]*}

# tool PACKAGE VERSION ARGUMENTS... runs a Go program, which is built once.
tool() {
	folder=$PWD/build/tools/${1##*/}-$2 name=${1##*/}
	[ -d "$folder" ] || GOBIN=$folder go install "$1@$2"
	shift 2
	"$folder/$name" "$@"
}

# The UI is built already, and go.mod is to stay as it is.
wails_build() {
	tool github.com/wailsapp/wails/v2/cmd/wails "$(go list -m -f '{{.Version}}' github.com/wailsapp/wails/v2)" \
		build -s -m -nosyncgomod -skipbindings -v 0 -ldflags "$LDFLAGS_GO" "$@"
}

# build_cli OS ARCH OUTPUT
build_cli() { CGO_ENABLED=0 GOOS=$1 GOARCH=$2 go build -ldflags "$LDFLAGS_GO" -o "$3" ./app/cmd/pinbox; }

package_linux() {
	make -o frontend build
	build/install.sh install /usr "$stage"
	for format in deb rpm; do
		GOARCH=$(go env GOARCH) tool github.com/goreleaser/nfpm/v2/cmd/nfpm "$NFPM_VERSION" \
			package --config build/linux/nfpm.yaml --packager $format --target "$out"
	done
}

package_windows() {
	printf '{"fixed":{"file_version":"%s"},"info":{"0000":{"ProductName":"Pinbox","FileDescription":"Pinbox","ProductVersion":"%s"}}}\n' \
		"$numbers" "$VERSION" >build/windows/info.json
	wails_build -platform windows/amd64 -o stage/pinbox-desktop.exe
	rm build/windows/info.json
	build_cli windows amd64 "$stage/pinbox.exe"
	makensis -V2 -DVERSION="$VERSION" -DNUMBERS="$numbers" build/windows/installer.nsi
}

package_mac() {
	wails_build -platform darwin/universal
	app=$out/Pinbox.app
	build_cli darwin amd64 "$stage/amd64"
	build_cli darwin arm64 "$stage/arm64"
	lipo -create -output "$app/Contents/MacOS/pinbox" "$stage/amd64" "$stage/arm64"
	for key in CFBundleVersion CFBundleShortVersionString; do
		plutil -replace $key -string "$numbers" "$app/Contents/Info.plist"
	done
	# An ad hoc signature, without which a changed bundle counts as damaged.
	codesign --force --deep --sign - "$app"
	ditto -c -k --keepParent "$app" "$out/Pinbox_${VERSION}_macos.zip"
}

package_cli() {
	for os in linux darwin windows; do
		for arch in amd64 arm64; do
			build_cli $os $arch "$stage/"
			archive=$out/pinbox_${VERSION}_${os}_$arch
			if [ $os = windows ]; then
				rm -f "$archive.zip"
				zip -qj "$archive.zip" "$stage/pinbox.exe"
			else
				tar -czf "$archive.tar.gz" -C "$stage" pinbox
			fi
		done
	done
}

if [ $# = 0 ]; then
	case $(uname) in
	Linux) set -- linux windows cli ;;
	Darwin) set -- mac cli ;;
	*) set -- windows ;;
	esac
fi
case $(uname) in Linux | Darwin) build/setup.sh package ;; esac
trap 'rm -rf "$stage"' EXIT
for kind in "$@"; do
	rm -rf "$stage"
	mkdir -p "$stage"
	case $kind in
	linux) package_linux ;;
	windows) package_windows ;;
	mac) package_mac ;;
	cli) package_cli ;;
	*)
		echo "package: $kind is not one of linux, windows, mac and cli" >&2
		exit 2
		;;
	esac
	echo "package: wrote the $kind packages to build/bin"
done
