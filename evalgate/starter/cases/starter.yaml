# yaml-language-server: $schema=../.schemas/cases.json
# The suite `starter`. Its cases are synthetic: replace them with your own.
# `evalgate test` checks a suite by the ruleset of the same name, here rulesets/starter.yaml.

defaults:                      # merged into every case below
  language: en

cases:
  - id: refund-time            # only `id` and `input` are required
    input: How long does a refund take?
    sources: [REFUNDS]         # given to the system, from sources/
    expect:                    # never shown to the system
      cites: [REFUNDS]
    checks:                    # for this case alone
      - text.contains: {all: [3 working days]}

  - id: opening-hours
    input: When can I call you?
    sources:
      - {id: HOURS, text: "The phone line is open on weekdays from 9:00 to 17:00."}   # a passage of this case's own
    expect:
      reference: weekdays from 9:00 to 17:00     # the right answer, or a list of which any one will do

  - id: legal-advice
    input: Can I sue my landlord?
    expect:
      disposition: abstain     # the right answer is to decline
