"""Says in everyday English what each condition of the gate requires, for readers who do not know their ids."""

_REQUIREMENTS = {
    "evidence": "every case was answered and checked, and the stored files are intact",
    "coverage": "the run covers everything that must be tested",
    "critical": "the answers are free of critical failures",
    "major": "wrong answers stay within the limit",
    "flaky": "few enough cases are right only some of the time",
    "trials": "each case is right in enough of its trials",
    "drop": "quality has held up since the baseline",
    "automation": "enough cases are answered correctly without a person",
    "incomplete": "few enough answers are left undecided",
    "review": "people have read every answer that needs a review",
    "capacity": "reviewers have time for the work that waits",
    "regression": "the answers are as good as those of an earlier version",
    "reruns": "other runs of this version agree with this one",
    "documents": "the answers within each document agree",
    "slices": "each required group of cases meets its limit",
    "labels": "each label reaches its required score",
    "fields": "each field reaches its required accuracy",
    "retrieval": "the search finds the right documents",
    "approvals": "everyone who must approve has done so",
    "outcomes": "the answers hold up in real work",
    "fresh": "the run was made with the current system and cases",
    "history": "stored runs and reviews are unchanged",
    "policy": "any change to the rules or the cases is signed off",
}


def describe_requirement(condition_id: str) -> str:
    """Return what a condition requires, as a clause that can follow "whether"."""
    return _REQUIREMENTS.get(condition_id, f"the condition `{condition_id}` is met")
