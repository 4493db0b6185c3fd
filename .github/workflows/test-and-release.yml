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

  # The build needs sh, so Windows gets what it tests from Linux.
  windows-build:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: npm run release -- windows-x64
      - uses: actions/upload-artifact@v4
        with:
          name: windows
          include-hidden-files: true
          path: |
            dist
            release/onstyle-windows-x64.exe

  windows:
    needs: windows-build
    runs-on: windows-2025
    timeout-minutes: 30
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: actions/download-artifact@v4
        with:
          name: windows
      - name: Install the Claude Code that the other tests use
        run: |
          npm ci --prefix tests/host --ignore-scripts
          "$PWD\tests\host\node_modules\@anthropic-ai\claude-code-win32-x64" >> $env:GITHUB_PATH
      - run: node tests/windows/suite.ts

  release:
    if: github.ref_type == 'tag'
    needs: [linux, macos, windows]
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
