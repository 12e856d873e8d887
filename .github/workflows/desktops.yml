# Runs scripts/check-desktop on a real Windows and a real macOS. This workflow has not been run yet.
name: Desktops
on:
  push:
    branches: [main]
  workflow_dispatch:
permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: scripts/cross-build windows
      - uses: actions/upload-artifact@v4
        with:
          name: windows
          path: build/cross/windows/bin/handrail.exe

  windows:
    needs: build
    runs-on: windows-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: windows
      - run: scripts/check-desktop
        shell: bash
        env:
          HANDRAIL_PROGRAM: ${{ github.workspace }}\handrail.exe

  macos:
    runs-on: macos-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: scripts/check-desktop
