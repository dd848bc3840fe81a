version: 1
questions:
  - Does it give a verdict?
