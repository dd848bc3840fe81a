id: flipped
category: basic
prompt: Say ok (flipped).
expected: ok
