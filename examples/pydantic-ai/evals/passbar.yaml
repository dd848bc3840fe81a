agents:
  refunds:
    type: module
    module: evals/passbar_agent.py
    script: evals/scripts/refunds.yaml
