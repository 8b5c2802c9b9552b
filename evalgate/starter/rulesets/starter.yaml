# yaml-language-server: $schema=../.schemas/ruleset.json
# What `evalgate test` checks in every answer of the suite `starter`. `evalgate checks` lists all the checks.
version: "1"

answer:
  format: text                 # each sentence is a claim, and [ID] or [1] cites a source
  abstain_when: (?i)^I (cannot|can't) help

criteria:
  no-secrets:
    severity: critical         # one failure blocks the release, whatever else improved
    checks:
      - text.regex:
          forbid:
            - '\bsk-[A-Za-z0-9]{16,}'
            - '<redacted>'     # what evalgate stores in place of a secret that it knows

  cited:
    severity: major            # blocks above gate.max_major_wrong
    checks: [citation.present, citation.known, citation.expected]

  brief:
    severity: warning          # a failure asks for a person's review
    checks:
      - text.length: {max: 600}

gate:
  max_major_wrong: 0           # a share of the cases
  max_regressed: 0             # cases that were right in the run that you accepted, and now are not
