name: passbar

on:
  pull_request:
    types: [opened, synchronize, reopened, edited] # edited: the base branch may have changed
  merge_group:

permissions: {}

concurrency:
  group: passbar-${{ github.ref }}
  cancel-in-progress: true

jobs:
  evals:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    permissions:
      contents: read
      pull-requests: write # the comment
      issues: read # link to the nightly run's alert
      statuses: read # adopt a fork's result
      actions: read # confirm approvals and a fork's result
      checks: read # confirm approvals and a fork's result
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      # Install here what your agent needs: its packages, or a coding CLI.
      - id: passbar
        uses: OWNER/passbar@v0
        with:
          anthropic-api-key: ${{ secrets.ANTHROPIC_API_KEY }} # zizmor: ignore[secrets-outside-env]
      - if: ${{ !cancelled() && steps.passbar.outputs.html }}
        uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        with:
          name: passbar-report
          path: ${{ steps.passbar.outputs.html }}
