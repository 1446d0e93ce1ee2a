name: Release

on:
  push:
    tags: ["v[0-9]*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  package:
    strategy:
      matrix:
        include:
          # The oldest system with WebKitGTK 4.1, so that the packages run on all later ones.
          - { os: ubuntu-22.04, packages: linux cli }
          - { os: ubuntu-22.04-arm, packages: linux }
          - { os: macos-latest, packages: mac }
          - { os: windows-latest, packages: windows }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          # The newest patch, for its security fixes. go.mod names the oldest that works.
          go-version: '1.26'
          check-latest: true
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - if: runner.os == 'Windows'
        run: |
          choco install --no-progress make nsis
          echo 'C:\Program Files (x86)\NSIS' >>"$GITHUB_PATH"
      - run: make package PACKAGES="${{ matrix.packages }}"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          if-no-files-found: error
          path: |
            build/bin/*.deb
            build/bin/*.rpm
            build/bin/*.tar.gz
            build/bin/*.zip
            build/bin/*installer.exe

  publish:
    if: github.ref_type == 'tag'
    needs: package
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - run: |
          sums=$(sha256sum -- *)
          echo "$sums" >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --generate-notes -- *
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
