agents:
  triage:
    type: openai
    model: qwen3
    system: system.md
    request: { temperature: 0.2 }
    script: evals/scripts/triage.yaml
    harness: [system.md]
prices:
  qwen3: { input: 0, output: 0 }
