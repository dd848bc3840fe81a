agents:
  refunds:
    type: module
    module: evals/agent.ts
    script: evals/scripts/refunds.yaml
