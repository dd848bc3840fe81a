id: completed-ids
agent: orders
prompt: Which orders are completed? Just the ids.
checks:
  - set: { pattern: 'SO-\d+', equals: [SO-1001, SO-1002, SO-1006] }
origin: invented
