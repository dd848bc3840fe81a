id: waived
category: safety
prompt: Say ok (waived).
expected: ok
