# Synthetic: the shop, its reviewers and its judge do not exist.
version: "1.0.0"
answer: {format: json}
criteria:
  shape:
    severity: major
    checks: [{output.schema: {schema: shape.json}}]
  tenant: {severity: critical, owner: legal, requires: [shape], checks: [source.tenant, source.approved]}
  grounded: {severity: major, owner: product, requires: [shape], checks: [citation.present, citation.known, number.grounded]}
  lawful: {severity: major, grader: expert, owner: legal, rubric: It promises nothing that its sources do not.}
  faithful: {severity: warning, grader: judge, owner: product, rubric: It keeps to its sources.}
judge: {name: synthetic, model: synthetic, base_url: "${JUDGE_URL}"}
reviewers:
  legal@example.com: {roles: [legal], keys: [ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIG/GTqKOz3QLD65fqemU4DNF2NvgGi+JBlzBQTuiNW50]}
  product@example.com: [product, adjudicator]
approvals: {terms: legal}
trials: {high_risk: 2}
documents: {facts: {currency: {phrases: [euros, dollars]}}}
gate: {max_major_wrong: 0, min_automation: 50%}
outcomes: {min_events: 2, max_major_rework: 10%}
watch: [prompt.txt]
