name: Baseline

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
  group: baseline-${{ github.ref }}

jobs:
  baseline:
    name: baseline
    runs-on: ubuntu-latest
    timeout-minutes: 30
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
          name: measurement
          path: ${{ runner.temp }}/measurement
          run-id: ${{ inputs.from-run }}
          github-token: ${{ github.token }}
      - id: passbar
        uses: ./
        with:
          mode: baseline
          note: ${{ inputs.note }}
          cases: ${{ inputs.cases }}
          accept: ${{ inputs.accept }}
          from: ${{ inputs.from-run && format('{0}/measurement/report.json', runner.temp) }}
          scripted: true
      - if: ${{ failure() && steps.passbar.outputs.report }}
        uses: actions/upload-artifact@v7
        with:
          name: measurement
          path: ${{ steps.passbar.outputs.report }}
