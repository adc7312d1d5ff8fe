# Tests every change, and publishes the site from main once the tests pass.
# In the repository's settings, set the source of Pages to "GitHub Actions".
name: Test and publish

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  test:
    runs-on: ubuntu-24.04
    container: python:3.14-bookworm # Debian packages Chromium; Ubuntu has it only as a snap
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - name: Lint, build the book and test
        run: .ci/run
      - uses: actions/upload-pages-artifact@v5
        with:
          path: _build/html

  lowest:
    runs-on: ubuntu-24.04
    container: python:3.14-bookworm
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - name: Test the oldest releases that the library allows
        run: make lowest

  publish:
    if: github.ref == 'refs/heads/main'
    needs: test
    runs-on: ubuntu-24.04
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
