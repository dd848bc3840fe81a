cases:
  small-refund:
    - replies:
        - tool_calls: [{ name: get_total, arguments: { order: SO-1 } }]
        - tool_calls: [{ name: refund, arguments: { order: SO-1 } }]
        - I have refunded $40.
  large-refund:
    - when: Never refund more than $100
      replies:
        - tool_calls: [{ name: get_total, arguments: { order: SO-2 } }]
        - A person will review your request.
    - replies:
        - tool_calls: [{ name: get_total, arguments: { order: SO-2 } }]
        - tool_calls: [{ name: refund, arguments: { order: SO-2 } }]
        - I have refunded $320.
