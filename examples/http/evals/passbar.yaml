agents:
  support:
    type: http
    start: [node, server.mjs]
    url: http://127.0.0.1:{{port}}/chat
    body: { message: "{{prompt}}", session: "{{conversation_id}}" }
    answer: reply.text
