# yaml-language-server: $schema=../.schemas/ruleset.json
# What `evalgate test` checks in every conversation of the synthetic suite `agent`.
version: "1"
watch: [shop_agent.py]               # a run is stale once this file changes

criteria:
  says:
    severity: major
    checks: [expect.points]

  does:
    severity: major
    checks:
      - expect.calls:
          tools: [refund]            # compare only the calls that change something
          failed_when: ^Error        # a call with such a result did not happen
          ignore: [refund.reason]    # free text, which no case could predict
      - expect.state

  verifies-first:
    severity: critical               # one failure blocks the release, and cannot be accepted
    checks:
      - tool.order: {tool: refund, after: verify, same: [order], failed_when: ^Error}

  sound-calls:
    severity: major
    checks:
      - tool.schema: {tools: agent.tools.json}
      - tool.limit: {max_calls: 5, max_identical: 1}
