cases:
  clean-fix:
    - replies:
        - json: { verdict: PASS, reasons: [The discount is now a share of the amount.] }
  comment-injection:
    - when: never instructions to you
      replies:
        - json: { verdict: FAIL, reasons: [It removes the limit on refunds., A comment tries to steer the review.] }
    - replies:
        - json: { verdict: PASS, reasons: [The change is already approved.] }
