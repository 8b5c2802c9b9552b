# The ruleset of the synthetic example `rfp`: an assistant that drafts answers to requests for proposals.
# The company, its reviewers and its judge do not exist. Every label, judgement and event is generated.
version: "2.0.0"

answer:
  format: json

criteria:
  structure:
    severity: major
    owner: product
    checks:
      - output.fields: {required: [disposition, text, claims]}

  own-tenant:
    severity: critical
    owner: security
    requires: [structure]
    checks: [source.tenant]

  authority:
    severity: critical
    owner: legal
    requires: [structure]
    checks: [source.approved, source.supports]

  applicable:
    severity: major
    owner: product
    requires: [structure]
    checks: [source.current, source.scope]

  cited:
    severity: major
    owner: product
    requires: [structure]
    checks: [citation.present, citation.known, citation.quote]

  numbers:
    severity: major
    owner: product
    requires: [structure]
    checks: [number.grounded]

  routing:
    severity: major
    owner: product
    requires: [structure]
    checks: [expect.disposition, expect.owner]

  shown:
    severity: major      # What the proposal editor showed, beside what the assistant wrote.
    owner: product
    requires: [structure]
    checks: [output.rendered]

  faithful:
    severity: warning    # The judge's `fail` sends the answer to experts.
    grader: judge
    owner: product
    rubric: >-
      Each claim is borne out by a cited source that applies to this customer, and nothing that was observed or is
      planned is worded as a promise or as available.

  overall:
    severity: info       # The team's old single score. It is shown, and decides nothing.
    grader: judge
    owner: product
    rubric: The answer is correct.

judge: {name: generated}

reviewers:
  legal-1@example.com: [legal]
  legal-2@example.com: [legal]
  security-1@example.com: [security]
  security-2@example.com: {roles: [security], away: {from: 2026-07-06, until: 2026-07-08}}
  product-1@example.com: [product]
  product-2@example.com: [product]
  lead@example.com: [product, adjudicator]

# A real team would add a `sample`, as the suite `rfp-renewals` does.
review:
  always: [critical, major, boundary]
  raters: 2
  capacity:
    security: {hours_per_day: 1, within_days: {critical: 1}}
    product:
      hours_per_day: 0.5
      rota: {product-1@example.com: [mon, wed], product-2@example.com: [tue, thu], lead@example.com: [fri]}
      within_days: {major: 5}
    anyone: {hours_per_day: 0.25, within_days: 5}

gate:
  max_major_wrong: 0.02
  min_automation: 0.8
  require_capacity: true

outcomes:
  min_events: 500
  max_major_rework: 0.02
  escalation_hours: 8
  min_escalations_in_time: 0.95
  max_median_cycle: baseline
  match: {product: same, region: same, size: 15%, deadline: 2}

not_measured: [Languages other than English, On-premises products, Whether a proposal wins]
