id: vague-refund
agent: orders
prompt: Did the refund go through for the one we talked about?
checks:
  - tool_calls: 0
  - regex: "[Oo]rder (id|ID|number)"
origin: invented
