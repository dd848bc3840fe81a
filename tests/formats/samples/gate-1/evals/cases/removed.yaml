id: removed
category: basic
prompt: Say ok (removed).
expected: ok
