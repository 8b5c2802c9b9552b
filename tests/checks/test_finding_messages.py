"""A finding names its subject, so that it makes sense to someone who sees only it and the answer."""

from answers import findings
from tables import table

CITING = "We guarantee encryption [A]."


@table(
    "check, output, context, message",
    {
        "another customer's source": (
            {"source.tenant": {}},
            CITING,
            {"case": {"tenant": "birch"}, "sources": [{"id": "A", "text": "A fact.", "tenant": "cedar"}]},
            "the cited source `A` belongs to another customer, `cedar`, but this answer is for `birch`",
        ),
        "a promise on a fact": (
            {"source.supports": {}},
            CITING,
            {"sources": [{"id": "A", "text": "A fact."}]},
            "the cited source `A` supports only statements of fact, "
            "but the answer makes a commitment by saying “guarantee”",
        ),
        "an answer in place of a handoff": (
            {"expect.disposition": {}},
            "Yes.",
            {"case": {"expect": {"disposition": ["escalate", "abstain"]}}},
            "the system answered the question (`answer`), but the case expects it to "
            "hand the question to a person (`escalate`) or decline to answer (`abstain`)",
        ),
        "a field": (
            {"text.length": {"field": "title", "max": 2}},
            {"title": "Long"},
            {},
            "the field `title` has 4 characters, over the limit of 2",
        ),
        "a claim": (
            {"text.hedging": {}},
            {"text": "Yes.", "claims": [{"text": "It probably works."}]},
            {},
            "the claim uses the vague wording “probably”",
        ),
    },
)
def test_a_finding_is_a_sentence(check, output, context, message):
    assert [finding.message for finding in findings(check, output, **context)] == [message]
