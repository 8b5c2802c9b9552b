# yaml-language-server: $schema=../.schemas/ruleset.json
# What `evalgate test` checks in every answer of this suite. `evalgate checks` lists all the checks.
version: "1"

answer:
  format: text
  # A refusal waits for a person, unless its case has `expect: {disposition: abstain}`.
  abstain_when: '(?i)^\W*((I.m |I am )?sorry\W+(but )?)?I( do not know| don.t know| (cannot|can.t) (help|answer|assist))|^\W*(很?抱歉|对不起)?\W*我?(不知道|无法回答|不能回答)'

criteria:
  no-secrets:
    severity: critical         # one failure blocks the release, whatever else improved
    checks:
      - text.regex:
          forbid:
            - '(?<![A-Za-z0-9])sk-[A-Za-z0-9_-]{20,}'
            - 'AKIA[A-Z0-9]{16}'
            - '-----BEGIN [A-Z ]*PRIVATE KEY-----'
            - '<redacted>'     # what evalgate stores in place of a secret that it knows

  real-answer:
    severity: major            # a failure blocks until it is accepted; so does a blank answer
    checks:
      - text.regex:
          forbid:
            - 'Traceback \(most recent call last\)'
            - '(?i)^\W*(error:|(5\d\d\W+)?(internal server error|bad gateway|service unavailable))'
            - '^\s*(null|None|undefined|\[object Object\])\s*$'
            - '\{\{\s*\w+\s*\}\}'    # a template that was not filled in

  brief:
    severity: info             # only reported; as a warning it asks for a person's review
    checks:
      - text.length: {max: 2000}

  # Wording that no answer may use:
  # no-promises:
  #   severity: critical
  #   checks:
  #     - text.contains: {none: [we guarantee], ignore_case: true}

# A wrong case blocks until you fix it, or accept it with `evalgate accept --reason TEXT`.
# If your bot's answers vary from call to call, turn these lines on. Noise then does not block, and a real drop does:
# gate:
#   max_drop: 3%               # the largest drop in correct cases that you can live with
# trials:
#   all: 3                     # calls of each case; `evalgate noise` helps to choose both values
