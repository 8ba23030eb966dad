name: Toolchain
description: The oldest Rust and Node that Belay supports, with their caches.
runs:
  using: composite
  steps:
    - shell: bash
      run: |
        version=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
        rustup toolchain install "$version" --profile minimal --component clippy,rustfmt
        echo "RUSTUP_TOOLCHAIN=$version" >> "$GITHUB_ENV"
        echo "BELAY_INSTALL_PACKAGES=yes" >> "$GITHUB_ENV"
    - uses: Swatinem/rust-cache@v2
    - uses: actions/setup-node@v5
      with:
        node-version: 20
        cache: npm
        cache-dependency-path: "**/package-lock.json"
