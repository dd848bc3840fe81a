name: passbar fork check

on:
  workflow_dispatch:
    inputs:
      pull-request:
        description: The pull request's number
        required: true
      commit:
        description: The full id of the commit that you reviewed
        required: true

permissions: {}

jobs:
  reviewed-commit:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    cache-mode: read # the fork's code must not write to the default branch's cache
    permissions:
      contents: read
      pull-requests: write # the comment
      statuses: write # the result
      actions: read # replay earlier runs
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          ref: ${{ inputs.commit }}
          persist-credentials: false
      # Install here what your agent needs: its packages, or a coding CLI.
      - uses: OWNER/passbar@v0
        with:
          mode: check
          pull-request: ${{ inputs.pull-request }}
          commit: ${{ inputs.commit }}
          anthropic-api-key: ${{ secrets.ANTHROPIC_API_KEY }} # zizmor: ignore[secrets-outside-env]
