version: 2
bar: 2/3
questions:
  total: Does it give the total?
  ids: Does it name the orders?
  brief: Is it one sentence?
examples:
  - answer: Orders A-7 and A-9 total 1,280.50.
  - answer: It is a lot.
    misses: [total, 2]
    why: It gives no figure and no order.
