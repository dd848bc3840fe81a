name: passbar
description: Block pull requests that make an AI agent worse, watch it nightly for drift, and record approved baselines.
branding:
  icon: bar-chart-2
  color: green

inputs:
  mode:
    description: "`check`, `accept`, `drift` or `baseline`. On `pull_request`, `merge_group`, `issue_comment` and `schedule`, the event decides."
  github-token:
    description: The token for comments, issues and commits.
    default: ${{ github.token }}
  anthropic-api-key:
    description: Agents get it as `ANTHROPIC_API_KEY`.
  claude-code-oauth-token:
    description: A subscription token for `claude-code` agents.
  holdout-key:
    description: The key that opens sealed hold-outs. Give it only to `drift` and `baseline`.
  working-directory:
    description: The project root.
    default: .
  evals:
    description: The suite's folder in the project.
    default: evals
  scripted:
    description: Use each agent's `script` in place of the model.
    default: "false"
  junit:
    description: A JUnit XML file to write, from the project root.
  reuse:
    description: "By default a check replays recordings. `false` stores and reads none. `true` also takes recent attempts from a cached `.passbar/journal`."
  mutate:
    description: "`check`: warn of new or edited rules that no case guards."
    default: "false"
  shard:
    description: Measure one share of the cases, written `i/n`. It posts nothing.
  shards:
    description: A glob of the shards' reports, from the project root. It merges them and finishes the run.
  pull-request:
    description: "`check` on `workflow_dispatch`: the fork's pull request."
  commit:
    description: "`check` on `workflow_dispatch`: the reviewed commit's full id."
  note:
    description: "`baseline`: the reason. Required."
  cases:
    description: "`baseline`: record `all` cases, or only `new` and changed ones."
    default: all
  accept:
    description: "`baseline`: the cases whose drops are accepted, separated by commas, or `all` or `none`. With `cases: new`, they are recorded too."
    default: none
  from:
    description: "`baseline`: a report of this commit, to record with no model call."
  newest-cli:
    description: "`drift`: try the installed coding CLI, whatever `cli_version` says."
    default: "false"
  update-baseline:
    description: "`drift`: keep one pull request that records new cases and lasting improvements."
    default: "false"
  issue-label:
    description: "`drift`: the label of the alert issue."
    default: passbar-drift
  assignees:
    description: "`drift`: the alert issue's assignees, separated by commas."
  history-branch:
    description: "`drift`: the branch for the nightly results."
    default: passbar-history

outputs:
  verdict:
    description: "`pass`, `fail` or `inconclusive`. Only `pass` lets the step succeed."
  flips:
    description: How many cases flipped.
  passed:
    description: How many cases are passing.
  total:
    description: How many cases were selected.
  report:
    description: The path of the JSON report.
  html:
    description: The path of the HTML page.
  issue:
    description: "`drift`: the alert issue's number."
  commit:
    description: "`accept`, `baseline`: the new baseline's commit."
  pull-request:
    description: "`baseline`, `drift`: the new baseline's pull request."

runs:
  using: node24
  main: dist/action.js
