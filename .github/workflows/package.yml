name: Package

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  package:
    name: ${{ matrix.system }}
    runs-on: ${{ matrix.system }}
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        include:
          # The oldest, since a program needs a C library as new as the one that it was built with.
          - system: ubuntu-22.04
            formats: deb rpm appimage
          - system: macos-15
          - system: windows-2025
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: ./.github/actions/toolchain
      # With both programs built first, the download needs no build of `belay` alone.
      - name: Build
        run: npm run package
      - run: npm run download:sidecars -- --into sidecars/downloads
      - name: Bundle with the sidecars
        run: npm run package -- ${{ matrix.formats }}

      - name: Install the .deb, and run a round in the command line and the window
        if: runner.os == 'Linux'
        run: |
          sudo apt-get install -y ./target/packages/*.deb
          cmp target/ordered/belay /usr/bin/belay
          belay tour
          BELAY_BIN=/usr/bin/belay BELAY_DESKTOP_BIN=/usr/bin/belay-desktop npm test -- desktop
      - name: See that the AppImage has the window's backend beside it
        if: runner.os == 'Linux'
        run: |
          cd "$RUNNER_TEMP"
          cp "$GITHUB_WORKSPACE"/target/packages/*.AppImage Belay.AppImage
          ./Belay.AppImage --appimage-extract > /dev/null
          test -x squashfs-root/usr/bin/belay-desktop
          squashfs-root/usr/bin/belay tour
      - name: Install from the .dmg, and run a round
        if: runner.os == 'macOS'
        run: |
          hdiutil attach -nobrowse -mountpoint "$RUNNER_TEMP/image" target/packages/*.dmg
          cp -R "$RUNNER_TEMP/image/Belay.app" /Applications
          codesign --verify --deep --strict /Applications/Belay.app
          test -x /Applications/Belay.app/Contents/MacOS/belay-desktop
          /Applications/Belay.app/Contents/MacOS/belay tour
      - name: Run the installer, and a round from the user's new PATH
        if: runner.os == 'Windows'
        shell: pwsh
        run: |
          Start-Process -Wait (Get-Item target/packages/*-setup.exe).FullName /S
          $env:Path += ';' + [Environment]::GetEnvironmentVariable('Path', 'User')
          if (-not (Test-Path (Join-Path (Split-Path (Get-Command belay).Source) belay-desktop.exe))) { exit 1 }
          belay tour

      - uses: actions/upload-artifact@v4
        with:
          name: belay-${{ runner.os }}-${{ runner.arch }}
          path: target/packages
          if-no-files-found: error
