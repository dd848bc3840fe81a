agents:
  bot: { type: module, module: agent/main.mjs }
baseline_runs: 4
runs: 3
limits: { tokens: 2x }
