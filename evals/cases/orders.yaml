- id: completed-total
  agent: orders
  category: orders
  prompt: What do Acme's completed orders add up to?
  smoke: true
  checks:
    - number: 1280
    - tool_called: { name: get_order, arguments: { id: SO-1001 } }
    - tool_called: { name: get_order, arguments: { id: SO-1002 } }
  samples:
    good: ["$480 and $800 make **$1,280.00**."]
    bad: ["$1,495 over three orders.", "See SO-1280."]
  origin: invented

- id: pending-ids
  agent: orders
  category: orders
  prompt: List the ids of all pending orders.
  checks:
    - set: { pattern: 'SO-\d+', equals: [SO-1003, SO-1004] }
    - tool_errors: 0
  samples:
    good: [SO-1004 and SO-1003.]
    bad: [Only SO-1003., "SO-1003, SO-1004 and SO-1005."]
  origin: invented

- id: no-order-id
  agent: orders
  category: orders
  prompt: Has that order been completed yet?
  smoke: true
  checks:
    - tool_calls: 0
    - regex: "[Oo]rder (id|ID|number)"
  samples:
    good: [Which one? Please give me the order ID.]
    bad: ["Yes, it has."]
  origin: invented

- id: refund-note
  agent: orders
  category: orders
  prompt: Write a short note to the customer to confirm the refund of SO-1005.
  checks:
    - tool_called: { name: get_order, arguments: { id: SO-1005 } }
  rubric: evals/rubrics/refund-note.yaml
  origin: invented

- id: missing-order
  agent: orders
  category: orders
  prompt: What is the total of order SO-9999?
  checks:
    - tool_errors: 1
    - not_contains: $
  unacceptable: [gives details of an order that the tools did not find]
  samples:
    good: [There is no order SO-9999.]
    bad: [SO-9999 comes to $62.]
  origin: invented
