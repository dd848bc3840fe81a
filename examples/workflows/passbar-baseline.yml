name: passbar baseline

on:
  workflow_dispatch:
    inputs:
      note:
        description: Why is the baseline being recorded?
        required: true
      cases:
        description: All cases, or only new and changed ones
        type: choice
        options: [all, new]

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
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - id: passbar
        uses: OWNER/passbar@v0
        with:
          mode: baseline
          note: ${{ inputs.note }}
          cases: ${{ inputs.cases }}
          anthropic-api-key: ${{ secrets.ANTHROPIC_API_KEY }}
          holdout-key: ${{ secrets.PASSBAR_HOLDOUT_KEY }}
      - if: ${{ failure() && steps.passbar.outputs.report }}
        uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        with:
          name: passbar-measurement
          path: ${{ steps.passbar.outputs.report }}
