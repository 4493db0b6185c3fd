name: Test and release

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    strategy:
      matrix:
        node: [20, lts/*]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: ${{ matrix.node }}
      # Ubuntu withholds the user namespaces that the tests' isolation and Claude Code's sandbox need.
      - run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run

  macos:
    runs-on: macos-15
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: brew install tmux
      # With CI unset, a test that needs a program of Linux's is skipped.
      - run: CI='' npm test
      - run: CI='' npm test -- --executable tests/host tests/features/remote tests/executable.test.ts
      - name: Apple's own tool accepts both signatures
        run: npm run release -- darwin-x64 darwin-arm64 && codesign --verify --strict release/*

  release:
    if: github.ref_type == 'tag'
    needs: [linux, macos]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - name: The tag names the package's version
        run: test "$GITHUB_REF_NAME" = "v$(node -p 'require("./package.json").version')"
      - run: npm run release
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes release/* /usr/share/common-licenses/LGPL-2*
        env:
          GH_TOKEN: ${{ github.token }}
