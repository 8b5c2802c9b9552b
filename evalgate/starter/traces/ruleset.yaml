# The rules for cases that came from production. `evalgate checks` lists all the checks.
version: "1"

answer:
  format: text

criteria:
  correct:
    severity: major
    checks:
      - expect.reference
      # A trace does not say what the right answer is. Until its case does, the answer waits for you.
      - expect.present
    rubric: correct            # what you go by in `evalgate review`

  no-secrets:
    severity: critical
    checks:
      - text.regex:
          forbid: ['<redacted>']    # what the import leaves in place of a key

  # If your bot answers from passages, this fails a number that is in none of them:
  # grounded:
  #   severity: major
  #   checks: [number.grounded]
