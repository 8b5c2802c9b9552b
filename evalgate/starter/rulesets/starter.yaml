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
    severity: major            # a failure blocks until it is accepted
    checks: [citation.present, citation.known, citation.expected]

  brief:
    severity: warning          # a failure asks for a person's review
    checks:
      - text.length: {max: 600}

# A wrong case blocks until you fix it, or accept it with `evalgate accept --reason TEXT`.
# If your bot's answers vary from call to call, turn these lines on. Noise then does not block, and a real drop does:
# gate:
#   max_drop: 3%               # the largest drop in correct cases that you can live with
# trials:
#   all: 3                     # calls of each case; `evalgate noise` helps to choose both values
