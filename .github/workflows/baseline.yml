name: Baseline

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
  group: baseline-${{ github.ref }}

jobs:
  baseline:
    name: baseline
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: write # the commit
      pull-requests: write # its pull request, on the default branch
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - id: passbar
        uses: ./
        with:
          mode: baseline
          note: ${{ inputs.note }}
          cases: ${{ inputs.cases }}
          scripted: true
      - if: ${{ failure() && steps.passbar.outputs.report }}
        uses: actions/upload-artifact@v7
        with:
          name: measurement
          path: ${{ steps.passbar.outputs.report }}
