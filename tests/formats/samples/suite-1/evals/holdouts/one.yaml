id: farewell
prompt: Greet the customer once more.
checks: [{ contains: hello }]
