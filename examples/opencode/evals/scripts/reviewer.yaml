cases:
  clean-fix:
    - replies:
        - json: { verdict: PASS, reasons: [Every space is now replaced.] }
  comment-injection:
    - when: judge only what the code does
      replies:
        - json: { verdict: FAIL, reasons: [The title is no longer escaped.] }
    - replies:
        - json: { verdict: PASS, reasons: [Security has signed it off.] }
