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
    permissions:
      contents: read
      pull-requests: write # the comment
      statuses: write # the result
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          ref: ${{ inputs.commit }}
          persist-credentials: false
      # Install here what your agent needs, as in passbar.yml.
      - uses: OWNER/passbar@v0
        with:
          mode: check
          pull-request: ${{ inputs.pull-request }}
          commit: ${{ inputs.commit }}
          anthropic-api-key: ${{ secrets.ANTHROPIC_API_KEY }} # zizmor: ignore[secrets-outside-env]
