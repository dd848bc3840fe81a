name: passbar baseline

on:
  workflow_dispatch:
    inputs:
      note:
        description: Why is the baseline being recorded?
        required: true
      cases:
        description: Only new, changed and accepted cases, or all
        type: choice
        options: [new, all]
      accept:
        description: The cases whose drops you accept, separated by commas, or all or none
        default: none
        required: true
      from-run:
        description: The id of an earlier run on this commit, to record what it measured

permissions: {}

concurrency:
  group: passbar-baseline-${{ github.ref }}

jobs:
  baseline:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    environment: passbar-baseline # holds the hold-out key
    permissions:
      contents: write # the commit
      pull-requests: write # its pull request, on the default branch
      actions: read # an earlier run's measurement
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - if: ${{ inputs.from-run }}
        uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          name: passbar-measurement
          path: ${{ runner.temp }}/measurement
          run-id: ${{ inputs.from-run }}
          github-token: ${{ github.token }}
      # Install here what your agent needs: its packages, or a coding CLI.
      - id: passbar
        uses: OWNER/passbar@v0
        with:
          mode: baseline
          note: ${{ inputs.note }}
          cases: ${{ inputs.cases }}
          accept: ${{ inputs.accept }}
          from: ${{ inputs.from-run && format('{0}/measurement/report.json', runner.temp) }}
          anthropic-api-key: ${{ secrets.ANTHROPIC_API_KEY }}
          holdout-key: ${{ secrets.PASSBAR_HOLDOUT_KEY }}
      - if: ${{ failure() && steps.passbar.outputs.report }}
        uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        with:
          name: passbar-measurement
          path: ${{ steps.passbar.outputs.report }}
