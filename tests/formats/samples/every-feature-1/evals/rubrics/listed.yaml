version: first
questions:
  - Does it say what happened?
  - Is it polite?
