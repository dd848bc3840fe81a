version: 1
bar: 100%
questions:
  order: Does the note name the order that was refunded?
  amount: Does it give the refunded amount as $349.50?
  promises: Is it free of promises beyond the refund, such as a date, a voucher or a discount?
examples:
  - answer: We have refunded order SO-1005 in full, $349.50. We are sorry that the valves did not suit.
  - answer: Your refund of $349.50 for SO-1005 will reach you by Friday, with 10% off your next order.
    misses: [promises]
    why: The order shows neither a date nor a discount.
  - answer: Good news, your refund is done.
    misses: [order, amount]
