id: plain
agent: command
prompt: Give the code.
checks: [{ contains: "007" }]
