default:
  - when: "Status of SO-7: shipped"
    replies: [It has shipped.]
  - replies:
      - tool_calls: [{ name: get_order, arguments: { id: SO-7 } }]
      - I cannot tell where it is.
