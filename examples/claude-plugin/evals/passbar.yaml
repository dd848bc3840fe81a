agents:
  release:
    type: claude-code
    model: claude-sonnet-5-6
    plugins: [.]
    max_turns: 8
    script: evals/scripts/release.yaml

# Every attempt connects to the plugin's MCP server, so every case needs the mock.
defaults:
  mocks:
    tracker:
      list_issues:
        description: Lists the open issues that block a release.
        result: [{ id: REL-7, title: Checkout fails for gift cards }]

# A script never varies. With a live model, drop these two lines to get the defaults.
runs: 1
baseline_runs: 3
