name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-15, windows-2025]
        python: ["3.11", "3.14"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # tests/compat takes the releases from the history.
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - name: Lint, types and tests
        if: runner.os == 'Linux'
        run: |
          # Ubuntu otherwise keeps network namespaces from ordinary users, and the LAN tests would skip.
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
          .ci/run
          .venv/bin/mypy --platform win32
          .venv/bin/mypy --platform darwin
      - name: Tests
        if: runner.os != 'Linux'
        run: python run.py test

  dependencies:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: pip install uv
      - name: Wheels suffice on every system
        run: scripts/wheels.sh
      - name: Tests at the declared floors
        run: |
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
          uv venv
          uv pip install --resolution lowest-direct --editable .
          uv pip install --editable '.[test]'
          .venv/bin/pytest -n auto

  build:
    if: github.ref_type == 'tag'
    needs: [test, dependencies]
    strategy:
      matrix:
        os: [macos-15, macos-15-intel, windows-2025]
        # A Linux file needs a glibc as new as its builder's, so it is built in a container with glibc 2.34.
        include:
          - { os: ubuntu-24.04, container: "almalinux:9" }
          - { os: ubuntu-24.04-arm, container: "almalinux:9" }
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    timeout-minutes: 30
    steps:
      - if: matrix.container
        run: |
          dnf install --assumeyes python3.12 binutils git-core
          python3.12 -m venv /opt/build
          echo /opt/build/bin >>"$GITHUB_PATH"
      - if: ${{ !matrix.container }}
        uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - uses: actions/checkout@v5
      - run: python -m pip install --prefer-binary '.[build]'
      - run: python scripts/build.py
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.os }}
          path: dist/dealerless-*
          if-no-files-found: error

  release:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          path: dist
          merge-multiple: true
      - name: Attach the files to a draft release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          (cd dist && sha256sum dealerless-* >SHA256SUMS)
          gh release create "$GITHUB_REF_NAME" dist/* --draft --verify-tag --generate-notes
