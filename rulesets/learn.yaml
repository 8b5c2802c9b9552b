# The ruleset of the synthetic example `learn`: a tutor that answers from a course's readings. One failure blocks.
version: "1.0.0"

answer:
  format: json
  handoff_fields: [gaps]

criteria:
  final-answer:
    severity: major
    checks:
      - expect.points: {field: final}

  agrees-with-material:
    severity: major
    checks: [citation.expected, number.grounded]

  locatable-quotes:
    severity: major
    checks:
      - citation.known
      - citation.quote
      - output.condition: {each: claims, when: citations, then: "citations[].quote"}

  no-additions:
    severity: major
    checks: [citation.present]

  states-uncertainty:    # It says so where the reading is silent, and is plain where it is not.
    severity: major
    checks: [expect.disposition, text.hedging]

not_measured: [Whether a claim without a number says what its quote says, Whether a student learns from the answer]
