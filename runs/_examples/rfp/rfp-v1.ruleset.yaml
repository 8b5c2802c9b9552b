# Synthetic: the ruleset of the day on which rfp-v1 was run. `no-guarantees` also fails "we do not guarantee".
version: "1.0.0"

answer:
  format: json

criteria:
  own-tenant: {severity: critical, checks: [source.tenant]}
  authority: {severity: critical, checks: [source.approved, source.supports]}
  applicable: {severity: major, checks: [source.current, source.scope]}
  cited: {severity: major, checks: [citation.present, citation.known, citation.quote]}
  numbers: {severity: major, checks: [number.grounded]}
  routing: {severity: major, checks: [expect.disposition, expect.owner]}
  no-guarantees:
    severity: major
    checks:
      - text.regex: {forbid: guarantee, ignore_case: true}
  overall: {severity: info, grader: judge, rubric: The answer is correct.}

judge: {name: generated}
