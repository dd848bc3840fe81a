name: Gate

# No `paths` filter: a required check that never starts stays pending. The action decides what is relevant.
on:
  pull_request:
    types: [opened, synchronize, reopened, edited] # edited: the base branch may have changed
  merge_group:

permissions: {}

concurrency:
  group: gate-${{ github.ref }}
  cancel-in-progress: true

jobs:
  evals:
    name: evals
    runs-on: ubuntu-latest
    timeout-minutes: 20
    permissions:
      contents: read
      pull-requests: write # the comment
      actions: read # confirm approvals
      checks: read # confirm approvals
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - id: passbar
        uses: ./
        with:
          scripted: true
          mutate: true
      - if: ${{ !cancelled() && steps.passbar.outputs.html }}
        uses: actions/upload-artifact@v7
        with:
          name: report
          path: ${{ steps.passbar.outputs.html }}
