name: Full tests

# Every test, the long ones included: each night, on request, and when release.yml asks.
on:
  schedule:
    - cron: "47 2 * * *" # off the hour, when GitHub drops fewer runs
  workflow_dispatch:
  workflow_call:

permissions: {}

jobs:
  full:
    name: full
    runs-on: ubuntu-latest
    timeout-minutes: 180
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/setup-node@v7
        with:
          node-version: 24
          package-manager-cache: false
      - uses: mamba-org/setup-micromamba@d7c9bd84e824b79d2af72a2d4196c7f4300d3476 # v3.0.0
        with:
          init-shell: none
      - run: bash .ci/run
      - run: source .ci/programs && install_package_managers && npm run test:full
