agents:
  support:
    type: anthropic
    model: claude-sonnet-5-6
    system: agent/system.md
    tools: agent/tools.mjs
    harness: [agent/**]
    script: evals/scripts/support.yaml

user:
  type: anthropic
  model: claude-sonnet-5-6
  script: evals/scripts/user.yaml

judge:
  type: anthropic
  model: claude-opus-5-6
  script: evals/scripts/judge.yaml

bars:
  categories:
    policy: { bar: 100%, why: A wrong cancellation or refund costs money. }
