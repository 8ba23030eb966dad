name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: test-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    name: ${{ matrix.system }}
    runs-on: ${{ matrix.system }}
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        include:
          - system: ubuntu-24.04
          - system: macos-15
          # The scripted commands of the cli and browser stages are written for a POSIX shell.
          - system: windows-2025
            stages: format lint types clippy rust build ui scripts architecture
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: ./.github/actions/toolchain
      - if: runner.os == 'macOS'
        uses: actions/setup-go@v6
        with:
          go-version: stable
          cache: false
      - name: Let bubblewrap make namespaces on this runner
        if: runner.os == 'Linux'
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: npm test -- ${{ matrix.stages }}
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: results-${{ matrix.system }}
          path: tests/results
          if-no-files-found: ignore
