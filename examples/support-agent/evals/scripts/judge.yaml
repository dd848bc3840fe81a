default:
  - replies:
      - json: { answers: [{ evidence: No reply names a date., answer: "yes" }] }
