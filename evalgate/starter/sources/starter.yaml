# yaml-language-server: $schema=../.schemas/sources.json
# The registry of what answers may cite. This entry is synthetic.

sources:
  - id: REFUNDS
    status: approved           # approved, draft or retired
    text: A refund reaches the original payment method within 3 working days.
