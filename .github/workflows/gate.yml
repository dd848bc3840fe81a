name: Gate

# No `paths` filter: a required check that never starts stays pending. The action decides what is relevant.
on:
  pull_request:
    types: [opened, synchronize, reopened, edited] # edited: the base branch may have changed
  merge_group:

permissions: {}

concurrency:
  group: gate-${{ github.ref }}
  # A new title or description waits for the run that is under way, and then replays it.
  cancel-in-progress: ${{ github.event.action != 'edited' || github.event.changes.base != null }}

jobs:
  evals:
    name: evals
    runs-on: ubuntu-latest
    timeout-minutes: 20
    permissions:
      contents: read
      pull-requests: write # the comment
      actions: read # replay earlier runs, and confirm approvals
      checks: read # confirm approvals
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: ./
        with:
          scripted: true
          mutate: true
