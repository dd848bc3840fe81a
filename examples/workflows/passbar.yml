name: passbar

on:
  pull_request:
    types: [opened, synchronize, reopened, edited] # edited: the base branch may have changed
  merge_group:

permissions: {}

concurrency:
  group: passbar-${{ github.ref }}
  # A new title or description waits for the run that is under way, and then replays it.
  cancel-in-progress: ${{ github.event.action != 'edited' || github.event.changes.base != null }}

jobs:
  evals:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    permissions:
      contents: read
      pull-requests: write # the comment
      issues: read # link to the nightly run's alert
      statuses: read # adopt a fork's result
      actions: read # replay earlier runs, and confirm approvals and a fork's result
      checks: read # confirm approvals and a fork's result
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      # Install here what your agent needs: its packages, or a coding CLI.
      - uses: OWNER/passbar@v0
        with:
          anthropic-api-key: ${{ secrets.ANTHROPIC_API_KEY }} # zizmor: ignore[secrets-outside-env]
