cases:
  judged:
    - replies: [{"json": {"answers": [{"reasoning": "It does.", "answer": "yes"}, {"reasoning": "It does.", "answer": "yes"}, {"reasoning": "It does.", "answer": "yes"}, {"reasoning": "It does.", "answer": "yes"}, {"reasoning": "It does.", "answer": "yes"}]}}]
  tools:
    - replies: [{"json": {"answers": [{"reasoning": "It does.", "answer": "yes"}, {"reasoning": "It does.", "answer": "yes"}]}}]
  workspace:
    - replies: [{"json": {"answers": [{"reasoning": "It does.", "answer": "yes"}]}}]
