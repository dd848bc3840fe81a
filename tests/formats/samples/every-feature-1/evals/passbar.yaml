agents:
  loop:
    type: anthropic
    model: claude-sonnet-5-6
    system: agent/system.md
    tools: agent/tools.mjs
    max_tokens: 500
    max_turns: 4
    script: agent/script.yaml
  claude:
    type: claude-code
    model: claude-sonnet-5-6
    allowed_tools: [Read, Write]
    script: agent/script.yaml
  open:
    type: opencode
    model: anthropic/claude-sonnet-5-6
    script: agent/script.yaml
  module:
    type: module
    module: agent/module.mjs
    prompt: "{{prompt}} {{input_diff}} {{note}}"
    harness: [agent/**, "!agent/*.md"]
  command:
    type: command
    command: [node, agent/command.mjs]
judge:
  type: anthropic
  model: claude-sonnet-5-6
  system: agent/judge.md
  max_tokens: 800
  timeout: 60
  script: agent/judge.yaml
runs: 3
baseline_runs: 1
confirm: 17
pr: smoke
on_unresolved: fail
on_drift: warn
approvers: ["@maintainer"]
calibration: { agreement: 85%, false_passes: 1 }
bars:
  overall: 33/36
  default: 80%
  categories:
    text: { bar: 100%, why: The totals go on invoices. }
