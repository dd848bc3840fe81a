id: drifted
category: basic
prompt: Say ok (drifted).
expected: ok
