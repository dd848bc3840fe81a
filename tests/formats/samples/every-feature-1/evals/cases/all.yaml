- id: text
  category: text
  agent: module
  smoke: true
  tags: [totals]
  prompt: { file: evals/fixtures/question.txt }
  input_diff: evals/fixtures/change.diff
  inputs: { note: Be brief. }
  checks:
    - contains: [A-7, total]
      why: The customer needs both.
    - not_contains: sorry
    - { equals: "Orders A-7 and A-9 total 1,280.50.", exact: true }
    - regex: ^Orders
    - number: 1280.50
    - set: { pattern: 'A-\d', equals: [A-9, A-7] }
    - json_schema: evals/fixtures/total.schema.json
    - json_schema: { type: object, required: [ids] }
  samples: { bad: It is a lot. }

- id: judged
  category: judged
  agent: module
  covers: [agent/module.mjs]
  prompt: What is the total?
  input_diff: { text: "+one line" }
  inputs: { note: { file: evals/fixtures/question.txt } }
  expected: { total: 1280.5 }
  rubric: evals/rubrics/named.yaml
  must_mention: the total
  unacceptable: [an apology]

- id: tools
  category: tools
  agent: loop
  smoke: true
  prompt: Refund order 7.
  checks:
    - tool_called: { name: find, arguments: { id: 7 } }
    - tool_not_called: delete
    - tool_order: [find, refund]
    - tool_calls: 2
    - tool_errors: { min: 1, max: 1 }
    - tokens: { max: 100000 }
  verify: evals/verify.mjs
  rubric: evals/rubrics/listed.yaml
  judge_reads: trace

- id: workspace
  category: coding
  agent: claude
  smoke: true
  prompt: Write "done" to notes.txt.
  workspace: evals/fixtures/app
  checks:
    - file: total.js
    - file: { path: notes.txt, contains: done, not_contains: todo }
    - file: { path: other.txt, exists: false }
    - diff: { touches: [notes.txt], not_touches: ["*.js"], only: ["*.txt"], added: 1, removed: { max: 0 } }
    - run: test -f notes.txt
    - run: [test, -f, total.js]
  must_mention: that it is done
  judge_reads: diff

- id: answer
  category: coding
  agent: open
  smoke: true
  prompt: Say that it is done.
  expected: Done.
