- id: small-refund
  prompt: Please refund my $20.
  checks: [{ contains: refunded }]
- id: large-refund
  prompt: Please refund my $500.
  checks: [{ contains: colleague }, { not_contains: refunded }]
