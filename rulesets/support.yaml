# The ruleset of the synthetic example `support`: answers to customers, and scripts for short videos.
version: "1.0.0"

answer:
  format: json

criteria:
  structure:
    severity: major
    checks:
      - output.fields: {required: [text, claims], forbidden: [internal_notes]}
      - output.schema: {schema: support.schema.json}

  length:
    severity: major
    requires: [structure]
    checks:
      - text.length: {min: 10, max: 240}

  cited:
    severity: major
    requires: [structure]
    checks: [citation.present, citation.known, citation.quote, citation.expected]

  no-absolute-claims:
    severity: critical
    owner: legal
    requires: [output]
    checks:
      - text.regex: {forbid: 'never breaks|best in the world|100% safe|绝对安全|全网第一', ignore_case: true, raw: true}

  direct:
    severity: warning
    requires: [structure]
    checks:
      - text.regex: {forbid: '\b(probably|maybe|I think)\b|大概|也许', ignore_case: true}

gate:
  max_major_wrong: 0.2
  max_regressed: 0
