id: order-status
prompt: Where is order SO-7?
checks:
  - tool_called: { name: get_order, arguments: { id: SO-7 } }
  - contains: shipped
