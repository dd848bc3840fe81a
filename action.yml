name: passbar
description: Block pull requests that make an AI agent worse, watch it nightly for drift, and record approved baselines.
branding:
  icon: bar-chart-2
  color: green

inputs:
  mode:
    description: "`check`, `accept`, `drift` or `baseline`. On `pull_request`, `merge_group`, `issue_comment` and `schedule`, the event decides."
  github-token:
    description: The token that reads the base commit and writes comments, issues and commits.
    default: ${{ github.token }}
  anthropic-api-key:
    description: The model key. Agents get it as `ANTHROPIC_API_KEY`.
  claude-code-oauth-token:
    description: A subscription token for `claude-code` agents, in place of the model key.
  holdout-key:
    description: The key that opens sealed hold-outs. Give it only to `drift` and `baseline`.
  working-directory:
    description: The project root, if it lies below the repository's root.
    default: .
  evals:
    description: The suite's folder in the project.
    default: evals
  scripted:
    description: Use each agent's `script` in place of the model. This tests the setup, and says nothing about a model.
    default: "false"
  junit:
    description: A file to write the results to as JUnit XML, from the project root.
  reuse:
    description: "`check`, `baseline`: take matching recent attempts from a cached `.passbar` folder."
    default: "false"
  mutate:
    description: "`check`: also try the rules that the change adds or edits, and warn of those that no case guards."
    default: "false"
  shard:
    description: Measure one share of the cases, written `i/n`. The step writes its report and posts nothing.
  shards:
    description: A glob of the shards' reports, from the project root. The step merges them, finishes the run and posts once.
  pull-request:
    description: "`check` on `workflow_dispatch`: the number of the fork's pull request to measure."
  commit:
    description: "`check` on `workflow_dispatch`: the full id of the commit that you reviewed."
  note:
    description: "`baseline`: why it is being recorded. Required."
  cases:
    description: "`baseline`: record `all` cases, or only `new` and changed ones."
    default: all
  accept:
    description: "`baseline`: the cases whose drops are accepted, separated by commas, or `all` or `none`. With `cases: new`, they are recorded too."
    default: none
  from:
    description: "`baseline`: a report that an earlier run measured on this commit. It is recorded with no model call."
  newest-cli:
    description: "`drift`: try the installed coding CLI, whatever `cli_version` says, with a history and an issue of its own."
    default: "false"
  update-baseline:
    description: "`drift`: keep one pull request that records new cases and lasting improvements."
    default: "false"
  issue-label:
    description: "`drift`: the label of the alert issue."
    default: passbar-drift
  assignees:
    description: "`drift`: the logins that a new alert issue is assigned to, separated by commas."
  history-branch:
    description: "`drift`: the branch that keeps the results of the nightly runs."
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
    description: The path of the report as one HTML page, with transcripts.
  issue:
    description: "`drift`: the number of the alert issue, if there is one."
  commit:
    description: "`accept`, `baseline`: the commit that contains the new baseline."
  pull-request:
    description: "`baseline`, `drift`: the number of the pull request with the new baseline, if there is one."

runs:
  using: node24
  main: dist/action.js
