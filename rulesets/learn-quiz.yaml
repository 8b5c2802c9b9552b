# The ruleset of the synthetic suite `learn-quiz`: a system that writes a quiz question on a topic of a reading.
# Rules decide what form and wording can show. A teacher's rubrics decide the rest, once the rules pass.
# The teacher does not exist, and a script gave every label.
version: "1.0.0"

answer:
  format: json
  paths: {text: question, claims: explanation}

criteria:
  one-key:
    severity: major
    checks: [quiz.key]

  distinct-options:
    severity: major
    checks: [quiz.distinct]

  no-giveaway:
    severity: major
    requires: [one-key]
    checks: [quiz.giveaway]

  cites-the-reading:
    severity: major
    checks:
      - citation.present
      - citation.expected
      - citation.known
      - citation.quote
      - number.grounded
      - output.condition: {each: explanation, when: citations, then: "citations[].quote"}

  agrees-with-key:
    severity: major
    requires: [one-key]
    checks:
      - quiz.explanation: {explanation: "explanation[].text"}

  answerable:
    severity: major
    grader: expert
    requires: &rules [one-key, distinct-options, no-giveaway, cites-the-reading, agrees-with-key]
    rubric: A student who knows the reading, and nothing else, can tell which option is right.

  one-right-option:
    severity: major
    grader: expert
    requires: *rules
    rubric: The key is right, every other option is wrong, and no two options mean the same.

  plausible-distractors:
    severity: major
    grader: expert
    requires: *rules
    rubric: A student who has not read the material could choose any option. None hints at the right one.

not_measured: [How hard a question is, Whether the questions cover the course]
