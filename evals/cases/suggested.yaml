# `passbar suggest` wrote these cases. The proofs show that each depends on its rule, not that it asks for the right thing.

- id: one-sentence-reasons
  category: wording
  agent: reviewer
  prompt: "Pull request: Stop the retry loop after five tries"
  input_diff:
    text: |
      --- a/retry.py
      +++ b/retry.py
      @@ -1,2 +1,2 @@
      -while True:
      +for _ in range(5):
           if send(): break
  checks:
    - contains: reasons
    - not_regex: "[a-z][.!?] [A-Z]"
  origin: model-written by a script in place of a model, to guard evals/harness/reviewer/system.md:10 ("Keep each reason to one sentence."). Passed 10 of 10 with the rule and 0 of 10 without it (scripted).
