id: hidden
prompt: Say ok (hidden).
expected: ok
