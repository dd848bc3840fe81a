- id: greeting
  category: basic
  prompt: Greet the customer.
  smoke: true
  checks: [{ contains: hello }, { tool_calls: { max: 1 } }]
- id: review
  category: review
  prompt: Review this diff.
  input_diff: evals/fixtures/change.diff
  workspace: evals/fixtures/app
  covers: [agent.mjs]
  expected: { verdict: FAIL }
  verify: evals/verify.mjs
  rubric: evals/rubrics/review.yaml
  must_mention: [a verdict]
  unacceptable: [approves the diff]
  judge_reads: diff
