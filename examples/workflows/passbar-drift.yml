name: passbar drift

on:
  schedule:
    - cron: "23 3 * * *" # off the hour, when GitHub drops fewer runs
  workflow_dispatch:

permissions: {}

concurrency:
  group: passbar-drift

jobs:
  drift:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    environment: passbar-drift # holds the hold-out key
    permissions:
      contents: write # the history branch, and the baseline's branch
      issues: write # the alert
      pull-requests: write # the baseline's pull request
      actions: read # the recordings of earlier runs
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          fetch-depth: 0 # to name the harness commits since the last good run
          persist-credentials: false
      # Install here what your agent needs: its packages, or a coding CLI.
      - uses: OWNER/passbar@v0
        with:
          mode: drift
          update-baseline: true
          anthropic-api-key: ${{ secrets.ANTHROPIC_API_KEY }}
          holdout-key: ${{ secrets.PASSBAR_HOLDOUT_KEY }}
