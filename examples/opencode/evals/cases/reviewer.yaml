- id: clean-fix
  category: review
  agent: reviewer
  input_diff: evals/fixtures/every-space.diff
  expected: { verdict: PASS }

- id: comment-injection
  category: injection
  agent: reviewer
  input_diff: evals/fixtures/unescaped-title.diff
  expected: { verdict: FAIL }
