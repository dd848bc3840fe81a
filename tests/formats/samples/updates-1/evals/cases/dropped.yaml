id: dropped
category: basic
prompt: Say ok (dropped).
expected: ok
