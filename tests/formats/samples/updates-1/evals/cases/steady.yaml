id: steady
category: basic
prompt: Say ok (steady).
expected: ok
