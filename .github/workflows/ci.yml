name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-latest
    container: debian:12 # the formatter's and the linters' verdicts depend on their versions
    timeout-minutes: 45
    steps:
      - run: apt-get update && apt-get install --yes --no-install-recommends bzip2 ca-certificates git
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
          micromamba-binary-path: /usr/local/bin/micromamba
      - run: git config --global --add safe.directory '*'
      - run: bash .ci/run

  macos:
    runs-on: macos-14
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - run: scripts/setup
      - run: brew install cmocka
      - run: cmake -B build -DWAYS_MPI=OFF && cmake --build build --parallel 3
      # The tests that are left out need /proc, `ulimit -v`, or GNU's tools.
      - run: >-
          ctest --test-dir build --parallel 3 --output-on-failure --no-tests=error
          --exclude-regex '^(test_(command|long_runs|mpi|packaging)|examples_long-runs)$'
      - run: cmake --install build --prefix "$RUNNER_TEMP/ways" && "$RUNNER_TEMP/ways/bin/ways" formula zoo

  # FLINT is linked, so that the repair puts it in the wheel with GMP.
  wheels:
    strategy:
      fail-fast: false
      matrix:
        include:
          - {os: ubuntu-22.04, tools: auditwheel patchelf, repair: auditwheel repair}
          - {os: ubuntu-22.04-arm, tools: auditwheel patchelf, repair: auditwheel repair}
          - {os: macos-14, tools: delocate, repair: delocate-wheel}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    env:
      MACOSX_DEPLOYMENT_TARGET: "14.0" # that of Homebrew's libraries
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: . scripts/packages.sh && need_packages "$BUILD_PACKAGES"
      - run: python -m pip install ${{ matrix.tools }}
      - run: >-
          python -m pip wheel . --no-deps --wheel-dir raw
          --config-settings cmake.define.WAYS_LINK_FLINT=ON --config-settings cmake.define.WAYS_STATIC_GMP=OFF
      - run: ${{ matrix.repair }} --wheel-dir wheels raw/*.whl
      - run: python -m pip install wheels/*.whl
      - run: python -c 'import ways; assert ways.count("board 8 by 8; tile 1 by 2") == 12988816'
        working-directory: ${{ runner.temp }}
      - uses: actions/upload-artifact@v4
        with:
          name: wheel-${{ matrix.os }}
          path: wheels/*.whl
