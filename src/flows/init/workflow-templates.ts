/** These lines differ between projects: the steps before the Action, and the inputs that say where the suite is. */
interface Blanks {
  /** Where the Action is hosted, with its tag. */
  action: string;
  install: string;
  place: string;
  /** The Action's `env`, for the keys of other providers than Anthropic. */
  keys: string;
  /** Empty for a repository's first suite. It keeps the workflows of another from cancelling them, or sharing their check. */
  suffix: string;
}

const checkout = 'actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1';
const uploadArtifact = 'actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1';

export const renderCheckStep = ({ action, place, keys }: Pick<Blanks, 'action' | 'place' | 'keys'>): string => `\
      - uses: ${action}
${keys}        with:
${place}          anthropic-api-key: \${{ secrets.ANTHROPIC_API_KEY }} # zizmor: ignore[secrets-outside-env]
`;

const gate = ({ action, install, place, keys, suffix }: Blanks) => `\
name: passbar${suffix}

on:
  pull_request:
    types: [opened, synchronize, reopened, edited] # edited: the base branch may have changed
  merge_group:

permissions: {}

concurrency:
  group: passbar${suffix}-\${{ github.ref }}
  # A new title or description waits for the run that is under way, and then replays it.
  cancel-in-progress: \${{ github.event.action != 'edited' || github.event.changes.base != null }}

jobs:
  evals${suffix}:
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
      - uses: ${checkout}
        with:
          persist-credentials: false
${install}${renderCheckStep({ action, place, keys })}`;

/** It serves every suite of the repository. */
const accept = ({ action }: Blanks) => `\
name: passbar accept

on:
  issue_comment:
    types: [created]

permissions: {}

jobs:
  accept:
    if: \${{ github.event.issue.pull_request && contains(github.event.comment.body, '/passbar') }}
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: write # the commit
      pull-requests: write # the comment and the reply
      actions: write # read the check's report, and start the check again
    steps:
      # Anyone's comment starts this job. Never check out or run the pull request's code here.
      - uses: ${action}
        with:
          mode: accept
`;

const fork = ({ action, install, place, keys, suffix }: Blanks) => `\
name: passbar fork check${suffix}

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
      - uses: ${checkout}
        with:
          ref: \${{ inputs.commit }}
          persist-credentials: false
${install}      - uses: ${action}
${keys}        with:
${place}          mode: check
          pull-request: \${{ inputs.pull-request }}
          commit: \${{ inputs.commit }}
          anthropic-api-key: \${{ secrets.ANTHROPIC_API_KEY }} # zizmor: ignore[secrets-outside-env]
`;

const drift = ({ action, install, place, keys, suffix }: Blanks) => `\
name: passbar drift${suffix}

on:
  schedule:
    - cron: "23 3 * * *" # off the hour, when GitHub drops fewer runs
  workflow_dispatch:

permissions: {}

concurrency:
  group: passbar-drift${suffix}

jobs:
  drift:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    environment: passbar-drift # holds the hold-out key
    permissions:
      contents: write # the history branch, and the baseline's branch
      issues: write # the alert
      pull-requests: write # the baseline's pull request
      actions: read # the recordings of earlier runs
    steps:
      - uses: ${checkout}
        with:
          fetch-depth: 0 # to name the harness commits since the last good run
          persist-credentials: false
${install}      - uses: ${action}
${keys}        with:
${place}          mode: drift
          update-baseline: true
          anthropic-api-key: \${{ secrets.ANTHROPIC_API_KEY }}
          holdout-key: \${{ secrets.PASSBAR_HOLDOUT_KEY }}
`;

/** This job is added to the nightly workflow of a coding agent. */
export const renderNewestCliJob = ({ action, install, place, keys }: Blanks): string => `
  # This job finds a break before you upgrade. It doubles the nightly cost, so you turn it on with a repository variable.
  newest-cli:
    if: \${{ !cancelled() && vars.PASSBAR_NEWEST_CLI == 'true' }}
    needs: drift # the two would compete for the API's rate limit
    runs-on: ubuntu-latest
    timeout-minutes: 90
    permissions:
      contents: write # the history branch
      issues: write # the alert
    steps:
      - uses: ${checkout}
        with:
          fetch-depth: 0 # to name the harness commits since the last good run
          persist-credentials: false
${install}      - uses: ${action}
${keys}        with:
${place}          mode: drift
          newest-cli: true
          anthropic-api-key: \${{ secrets.ANTHROPIC_API_KEY }} # zizmor: ignore[secrets-outside-env]
`;

const baseline = ({ action, install, place, keys, suffix }: Blanks) => `\
name: passbar baseline${suffix}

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
  group: passbar-baseline${suffix}-\${{ github.ref }}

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
      - uses: ${checkout}
        with:
          persist-credentials: false
      - if: \${{ inputs.from-run }}
        uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          name: passbar-measurement
          path: \${{ runner.temp }}/measurement
          run-id: \${{ inputs.from-run }}
          github-token: \${{ github.token }}
${install}      - id: passbar
        uses: ${action}
${keys}        with:
${place}          mode: baseline
          note: \${{ inputs.note }}
          cases: \${{ inputs.cases }}
          accept: \${{ inputs.accept }}
          from: \${{ inputs.from-run && format('{0}/measurement/report.json', runner.temp) }}
          anthropic-api-key: \${{ secrets.ANTHROPIC_API_KEY }}
          holdout-key: \${{ secrets.PASSBAR_HOLDOUT_KEY }}
      - if: \${{ failure() && steps.passbar.outputs.report }}
        uses: ${uploadArtifact}
        with:
          name: passbar-measurement
          path: \${{ steps.passbar.outputs.report }}
`;

/** These are the workflows of examples/workflows, by file name. A test keeps the two equal. */
export const workflowTemplates = {
  'passbar.yml': gate,
  'passbar-accept.yml': accept,
  'passbar-drift.yml': drift,
  'passbar-baseline.yml': baseline,
  'passbar-fork.yml': fork,
};
