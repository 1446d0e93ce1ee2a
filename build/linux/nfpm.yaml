name: pinbox
version: ${VERSION}
arch: ${GOARCH}
section: devel
maintainer: The Pinbox authors
description: |
  Docker sandboxes of any repository at an exact commit
  Pick a repository and branch that your gh login can see, and get a local
  sandbox of that commit with no token inside. It needs a local Docker engine.
umask: 0o022
contents:
  - src: build/bin/stage/usr/
    dst: /usr
  - src: build/bin/stage/usr/share/zsh/site-functions/_pinbox
    dst: /usr/share/zsh/vendor-completions/_pinbox
    packager: deb
recommends: [gh]
overrides:
  deb:
    depends: [git, libgtk-3-0 | libgtk-3-0t64, libwebkit2gtk-4.1-0, xdg-utils]
    suggests: [docker.io | docker-ce | docker-desktop | podman, openssh-client]
  rpm:
    # Named by library, since Fedora and openSUSE name the packages differently.
    depends: [git, libgtk-3.so.0()(64bit), libwebkit2gtk-4.1.so.0()(64bit), xdg-utils]
