id: greeting
prompt: Say hello.
checks: [{ contains: hello }]
