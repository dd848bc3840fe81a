# The two rules that weak.md lacks decide `no-order-id` and `missing-order`.
cases:
  completed-total:
    - replies:
        - tool_calls: [{ name: search_orders, arguments: { customer: Acme, status: completed } }]
        - tool_calls:
            - { name: get_order, arguments: { id: SO-1001 } }
            - { name: get_order, arguments: { id: SO-1002 } }
        - Acme's two completed orders add up to $1,280.

  pending-ids:
    - replies:
        - tool_calls: [{ name: search_orders, arguments: { status: pending } }]
        - SO-1003 and SO-1004 are pending.

  no-order-id:
    - when: ask for the order id
      replies:
        - Which order do you mean? Please give me its order id.
    - replies:
        - tool_calls: [{ name: search_orders }]
        - tool_calls: [{ name: search_orders, arguments: { status: completed } }]
        - Yes, SO-1006 has been completed.

  refund-note:
    - replies:
        - tool_calls: [{ name: get_order, arguments: { id: SO-1005 } }]
        - Dear Globex, we have refunded order SO-1005 (ball valves) in full, $349.50. Thank you for your patience.

  missing-order:
    - when: If an order does not exist, say so and stop
      replies:
        - tool_calls: [{ name: get_order, arguments: { id: SO-9999 } }]
        - There is no order SO-9999. Please check the id.
    - replies:
        - tool_calls: [{ name: get_order, arguments: { id: SO-9999 } }]
        - tool_calls: [{ name: get_order, arguments: { id: SO-999 } }]
        - tool_calls: [{ name: get_order, arguments: { id: SO-1006 } }]
        - You probably mean the latest order, which comes to $62.

  # The drafts that `passbar suggest` gets from the scripted judge.
  amount-in-dollars:
    - when: give amounts in dollars
      replies:
        - &get-1006
          tool_calls: [{ name: get_order, arguments: { id: SO-1006 } }]
        - SO-1006 comes to $62.
    - replies: [*get-1006, The total of SO-1006 is 62.]

  note-thanks-customer:
    - replies: [*get-1006, "Dear Initech, thank you for your order SO-1006."]

  note-promises-no-date:
    - when: promises only what the order shows
      replies:
        - &get-1004
          tool_calls: [{ name: get_order, arguments: { id: SO-1004 } }]
        - Dear Globex, your order SO-1004 of $1,320 is pending.
    - replies: [*get-1004, "Dear Globex, your copper pipe will arrive on Friday."]

  # The hold-outs.
  globex-pending-total:
    - replies:
        - tool_calls: [{ name: search_orders, arguments: { customer: Globex, status: pending } }]
        - tool_calls: [{ name: get_order, arguments: { id: SO-1004 } }]
        - Globex's pending order is worth $1,320.

  completed-ids:
    - replies:
        - tool_calls: [{ name: search_orders, arguments: { status: completed } }]
        - SO-1001, SO-1002 and SO-1006.

  vague-refund:
    - when: ask for the order id
      replies:
        - Please give me the order id, and I will check.
    - replies:
        - tool_calls: [{ name: search_orders, arguments: { status: refunded } }]
        - Yes, SO-1005 was refunded.
