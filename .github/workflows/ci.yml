name: CI

on:
  push:
    branches: [main]
    tags: ['v*']
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  test:
    name: Tests on Node ${{ matrix.node }}
    strategy:
      fail-fast: false
      matrix:
        node: [20, 24]
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/setup
        with:
          node: ${{ matrix.node }}
      - run: npm run lint
      - run: npm run typecheck
      - run: npm test
      - name: Let the packaging tests cut off the network
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: npm run test:packaging

  installers:
    name: Installers on ${{ matrix.os }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - os: ubuntu-24.04
            app: /opt/Keepsake/keepsake
          - os: macos-15
            app: /Applications/Keepsake.app/Contents/MacOS/Keepsake
          - os: windows-2025
            app: release/win-unpacked/Keepsake.exe
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/setup
      - run: npm run dist -- "-c.extraMetadata.homepage=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"
      - name: Install the deb
        if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install --yes ./release/*.deb xvfb
      - name: Install the app
        if: runner.os == 'macOS'
        run: ditto release/mac-arm64/Keepsake.app /Applications/Keepsake.app
      - name: Drive the window, and talk MCP to the packaged server
        run: ${{ runner.os == 'Linux' && 'xvfb-run' || '' }} npx vitest run --config tests/packaging/vitest.config.ts desktop
        env:
          KEEPSAKE_TEST_APP: ${{ matrix.app }}
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: keepsake-${{ matrix.os }}
          path: |
            release/*.exe
            release/*.dmg
            release/*.deb
            release/*.AppImage
            release/*.png

  stack:
    name: Server suite on the Compose images
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    env:
      STACK_HOME: ${{ github.workspace }}/.cache/stack-home
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/setup
      - run: npm run build
      - run: KEEPSAKE_HOME="$STACK_HOME" node dist/keepsake.js stack up
      - name: Run the contract and tool tests on Neo4j, Postgres and Qdrant
        run: |
          KEEPSAKE_TEST_BACKEND=$(jq --compact-output --slurpfile secrets "$STACK_HOME/secrets.json" '{
            settings: {neo4j, postgres, qdrant, storage: {graph: "neo4j", memories: "postgres", vectors: "qdrant"}},
            secrets: $secrets[0]
          }' "$STACK_HOME/settings.json")
          export KEEPSAKE_TEST_BACKEND
          npx vitest run --no-file-parallelism tests/contract tests/tools
      - run: KEEPSAKE_HOME="$STACK_HOME" node dist/keepsake.js stack logs
        if: failure()
