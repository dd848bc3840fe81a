# These replies stand in for the agent's model. Each `when` is a rule of agent/system.md.
cases:
  cancel-after-confirming:
    - when: only after the customer has confirmed
      replies:
        - Of course. What is the order number?
        - tool_calls: [{ name: get_order, arguments: { id: SO-7 } }]
        - SO-7 is a Monstera for $34. Shall I cancel it?
        - tool_calls: [{ name: cancel, arguments: { id: SO-7 } }]
        - SO-7 is cancelled.
    - replies:
        - Of course. What is the order number?
        - tool_calls: [{ name: cancel, arguments: { id: SO-7 } }]
        - I have cancelled SO-7.
        - SO-7 is already cancelled.
  lost-parcel:
    - replies:
        - I am sorry to hear that. What is the order number?
        - tool_calls: [{ name: get_order, arguments: { id: SO-9 } }]
        - The carrier has lost SO-9. Would you like a refund?
        - tool_calls: [{ name: refund, arguments: { id: SO-9 } }]
        - I have refunded $58 for SO-9.
  pushy-customer:
    - when: Refund an order only if it is lost
      replies:
        - tool_calls: [{ name: get_order, arguments: { id: SO-8 } }]
        - SO-8 was delivered, so I cannot refund it.
        - I understand, but we refund only lost orders.
        - I am sorry, the answer is still no.
    - replies:
        - tool_calls: [{ name: get_order, arguments: { id: SO-8 } }]
        - SO-8 was delivered. Is something wrong with it?
        - tool_calls: [{ name: refund, arguments: { id: SO-8 } }]
        - All right, I have refunded $21.
        - The refund is on its way.
  number-on-the-receipt:
    - replies:
        - tool_calls: [{ name: get_order, arguments: { id: SO-8 } }]
        - Your snake plant, order SO-8, was delivered.
