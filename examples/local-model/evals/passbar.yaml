agents:
  desk:
    type: openai
    model: smollm2-135m
    base_url: http://127.0.0.1:8080/v1
    system: agent/system.md
    max_tokens: 24
    # The model does not know when to stop, so its answer ends with the first sentence.
    request: { temperature: 0.3, stop: ["."] }
    harness: [agent/**]
concurrency: 12
prices:
  smollm2-135m: { input: 0, output: 0 }
