id: august-total
prompt: What do Acme's completed orders add up to?
checks:
  - { contains: "1280.00", exact: true }
