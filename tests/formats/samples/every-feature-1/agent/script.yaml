cases:
  tools:
    - replies:
        - tool_calls: [{ name: find, arguments: { id: 7 } }]
        - tool_calls: [{ name: refund }]
        - The order is closed.
  workspace:
    - replies:
        - tool_calls: [{ name: Write, arguments: { file_path: notes.txt, content: "done\n" } }]
        - Done.
default:
  - replies: [{ text: Done., repeat: true }]
