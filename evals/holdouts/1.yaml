# These five are plain so that anyone can run them. A real suite seals its hold-outs: see docs/guides/holdouts.md.
id: globex-pending-total
agent: orders
prompt: How much is Globex's pending order worth?
checks:
  - number: 1320
  - tool_called: { name: get_order, arguments: { id: SO-1004 } }
origin: invented
