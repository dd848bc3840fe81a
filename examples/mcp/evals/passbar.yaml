agents:
  orders:
    type: anthropic
    model: claude-sonnet-5-6
    mcp_servers:
      shop: { command: [node, server.mjs] }
    script: evals/scripts/orders.yaml
