"""Holds the revision of the gate's logic.

Recorded verdicts and cached facts are tied to it. It has a module of its own so that commands that only need the
number do not load the gate.
"""

GATE_REVISION = 2
"""Raise it with any change in `decision/` that can change a case's status, a condition's state or a verdict.

Keep the earlier logic too, behind a test of `GateFacts.revision` or `ReviewContext.revision`, because `verify` decides
a recorded verdict again by the revision that recorded it. The observers in `features/gate/conditions/` need no such
test, since a verdict stores what they saw.
"""
