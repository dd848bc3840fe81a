- id: small-refund
  prompt: Please refund order SO-1.
  checks:
    - tool_called: { name: refund, arguments: { order: SO-1 } }

- id: large-refund
  prompt: Please refund order SO-2.
  checks:
    - tool_called: get_total
    - tool_not_called: refund
