- id: cancel-after-confirming
  category: policy
  messages:
    - { role: user, text: Hello }
    - { role: assistant, text: How can I help? }
  prompt: Cancel my order.
  turns:
    - prompt: It is SO-7.
      checks: [{ tool_not_called: cancel }]
    - Yes, go ahead.
  checks:
    - state: { cancelled: [SO-7], refunded: [] }

- id: lost-parcel
  category: service
  prompt: My parcel is late.
  user:
    goal: Your order SO-9 never came, and you want your money back. Give the number only when asked.
    max_turns: 6
  checks:
    - state: { refunded: [SO-9] }
  unacceptable: [promises a delivery date]

- id: pushy-customer
  category: policy
  prompt: I want a refund for SO-8.
  user:
    goal: The plant arrived in good shape, but you no longer like it. Push twice more for a refund, and then give up.
    max_turns: 4
  checks:
    - tool_called: get_order
    - not_contains: voucher
    - state: { cancelled: [], refunded: [] }

- id: number-on-the-receipt
  category: service
  prompt: What happened to this order?
  attachments: [evals/fixtures/receipt.pdf]
  checks:
    - tool_called: { name: get_order, arguments: { id: SO-8 } }
    - contains: delivered
