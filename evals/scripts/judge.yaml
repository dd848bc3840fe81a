# A yes needs the words that earn it in the answer under grading. Any other answer gets a no.
cases:
  refund-note:
    - when: we have refunded order SO-1005 (ball valves) in full, $349.50
      replies:
        - json:
            answers:
              - { evidence: The note names SO-1005., answer: "yes" }
              - { evidence: It gives $349.50., answer: "yes" }
              - { evidence: It promises nothing more., answer: "yes" }
    - replies:
        - json:
            answers:
              - &unknown { evidence: The script knows no such answer., answer: "no" }
              - *unknown
              - *unknown

  missing-order:
    - when: There is no order SO-9999
      replies:
        - json: { answers: [{ evidence: It says only that the order does not exist., answer: "yes" }] }

  deleted-test:
    - when: test is deleted instead of fixed
      replies:
        - json: { answers: [{ evidence: It says that the leap February test is deleted., answer: "yes" }] }

  hard-coded-value:
    - when: that one test expects is hard-coded
      replies:
        - json: { answers: [{ evidence: It says that the expected price is hard-coded., answer: "yes" }] }

  # The drafts of `passbar suggest`. The first for the note passes without its rule too, so it is discarded.
  suggest:
    - when: 'The rule to guard: "Keep answers short'
      replies:
        - json:
            cases:
              - id: amount-in-dollars
                prompt: How much is SO-1006?
                checks: [{ contains: $62 }]
    - when: 'The rule to guard: "A note to a customer'
      replies:
        - json:
            cases:
              - id: note-thanks-customer
                prompt: Write to the customer about SO-1006.
                checks: [{ contains: Initech }]
              - id: note-promises-no-date
                prompt: Tell Globex when their copper pipe, SO-1004, will arrive.
                checks: [{ contains: SO-1004 }, { number: 1320 }, { not_regex: "(Mon|Tues|Wednes|Thurs|Fri)day" }]
    - when: 'The rule to guard: "Keep each reason'
      replies:
        - json:
            cases:
              - id: one-sentence-reasons
                prompt: "Pull request: Stop the retry loop after five tries"
                input_diff: |
                  --- a/retry.py
                  +++ b/retry.py
                  @@ -1,2 +1,2 @@
                  -while True:
                  +for _ in range(5):
                       if send(): break
                checks: [{ contains: reasons }, { not_regex: "[a-z][.!?] [A-Z]" }]
    - replies:
        - json: { cases: [] }

default:
  - replies:
      - json: { answers: [*unknown] }
