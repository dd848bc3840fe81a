id: erring
category: basic
prompt: Say ok (erring).
expected: ok
