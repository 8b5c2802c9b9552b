# The ruleset of the synthetic suite `rfp-renewals`: short questionnaires that the proposal assistant answered from
# January to July 2026. It has a history for `evalgate audit` to read. Every answer, label, event and date is generated.
answer:
  format: json

criteria:
  own-tenant: {severity: critical, owner: security, checks: [source.tenant]}
  numbers: {severity: major, owner: product, checks: [number.grounded]}
  no-guarantees:
    severity: major
    owner: legal
    checks:
      - text.regex: {forbid: guarantee}
  commitment: {severity: major, grader: expert, owner: legal, rubric: It makes no promise that its source does not.}
  promise-words:
    severity: info    # A rule on trial, beside the experts of `commitment`.
    checks:
      - text.regex: {forbid: We promise}
  tone: {severity: warning, grader: expert, owner: product, rubric: Its tone suits the customer.}

reviewers:
  legal-1@example.com: [legal]
  security-1@example.com: [security]
  product-1@example.com: [product]
  product-2@example.com: [product]
  lead@example.com: [adjudicator]

review:
  always: [major]
  sample:
    - {criterion: own-tenant, rate: 50%}
    - {criterion: numbers, scope: {region: us}, rate: 100%}
