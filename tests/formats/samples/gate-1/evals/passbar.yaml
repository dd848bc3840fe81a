agents:
  bot: { type: module, module: agent/main.mjs, harness: [agent/**], env: [OUTAGE] }
baseline_runs: 8
bars:
  overall: 50%
  categories: { safety: 100% }
