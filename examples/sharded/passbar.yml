# The gate on four machines. Copy this to .github/workflows/ and require the check `evals`, not the shards.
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
  shard:
    name: shard ${{ matrix.shard }}
    runs-on: ubuntu-latest
    timeout-minutes: 45
    permissions:
      contents: read
      pull-requests: read # confirm approvals, and read what blocked earlier runs
      actions: read # replay earlier runs, and confirm approvals
      checks: read # confirm approvals
    strategy:
      fail-fast: false # a shard that finds a flip must not cancel the others
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - id: passbar
        uses: OWNER/passbar@v0
        with:
          anthropic-api-key: ${{ secrets.ANTHROPIC_API_KEY }} # zizmor: ignore[secrets-outside-env]
          shard: ${{ matrix.shard }}/${{ strategy.job-total }}
      - if: ${{ always() && steps.passbar.outputs.report }}
        uses: actions/upload-artifact@v7
        with:
          name: shard-${{ matrix.shard }}
          path: ${{ steps.passbar.outputs.report }}
          overwrite: true # a job that is run again replaces its report

  evals:
    name: evals
    needs: shard
    if: always() # a skipped job would count as passing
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
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v8
        with:
          pattern: shard-*
          path: ${{ runner.temp }}/shards # outside the checkout, where a pull request cannot plant a report
      # The key is for further rounds, and for finding a flip's cause.
      - uses: OWNER/passbar@v0
        with:
          anthropic-api-key: ${{ secrets.ANTHROPIC_API_KEY }} # zizmor: ignore[secrets-outside-env]
          shards: ${{ runner.temp }}/shards/**/*.json
