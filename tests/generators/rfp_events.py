"""The shadow trial: twelve requests drafted by the second version, beside twelve that were written by hand."""

from datetime import UTC, datetime, timedelta

from generators.rfp_suite import TRACED, TWIN

ACTIONS = {"accept": 728, "minor_edit": 170, "escalate": 46, "major_rework": 16}
MINUTES = {"accept": (1, 3), "minor_edit": (3, 6), "escalate": (2, 5), "major_rework": (12, 25)}
REASONS = {
    "minor_edit": ("too long for the form", "the customer's own term", "tone"),
    "escalate": ("a new contract term", "a security exception", "a delivery date"),
    "major_rework": ("a superseded edition", "the wrong region", "no citations"),
}
CYCLES = {
    "assisted": (8.9, 9.6, 10.2, 10.5, 11.0, 11.2, 11.6, 12.1, 12.8, 13.5, 15.2, 19.0),
    "baseline": (12.4, 13.9, 14.6, 15.5, 16.1, 16.5, 17.1, 17.9, 19.0, 20.4, 22.8, 26.5),
}
SIZES_BY_HAND = (76, 84, 80, 88, 72, 78, 85, 74, 82, 79, 83, 140)
START = datetime(2026, 7, 13, 6, tzinfo=UTC)


def events(random):
    return sorted([*_cycles(random), *_answers(random)], key=lambda event: event["at"])


def _event(document, action, day, clock, **keys):
    at = START + timedelta(days=day, minutes=round(clock))
    return {"document": document, "action": action, "at": at.strftime("%Y-%m-%dT%H:%MZ"), **keys, "synthetic": True}


def _document(day, arm="assisted"):
    """One is a new round of the request that holds the traced question."""
    prefix = "MANUAL" if arm == "baseline" else "RFP" if day == 4 else "SHADOW"
    return f"{prefix}-{day + 1:02}"


def _described(day, arm):
    """A size is in questions, and a deadline in days. The last request that was written by hand is far larger."""
    by_hand = arm == "baseline"
    traits = {
        "product": "gateway" if day % 3 == 2 else "hosted",
        "region": "us" if day % 2 else "eu",
        "size": SIZES_BY_HAND[day] if by_hand else 80,
        "deadline": 5 + day % 4 * 3 + (by_hand and day % 3 - 1),
    }
    return {"traits": traits, "timing": "timesheet" if by_hand else "log"}


def _cycles(random):
    for arm, cycles in CYCLES.items():
        for day, hours in enumerate(random.sample(cycles, 12)):
            yield _event(_document(day, arm), "assigned", day, 0, arm=arm, **_described(day, arm))
            yield _event(_document(day, arm), "ready", day, hours * 60, arm=arm)


def _answers(random):
    """That round asks the traced question and its twin again, and those two answers keep their ids."""
    again = {(4, 0): (TRACED, "escalate"), (4, 1): (TWIN, "accept")}
    actions = [action for action, count in ACTIONS.items() for _ in range(count)]
    for _, action in again.values():
        actions.remove(action)
    random.shuffle(actions)
    for day in range(12):
        document, clock = _document(day), 0
        for n in range(80):
            answer, action = again.get((day, n)) or (f"S-{80 * day + n + 1:03}", actions.pop())
            clock += (minutes := random.randint(*MINUTES[action]))
            keys = {"answer": answer, "reviewer": f"proposals-{day % 3 + 1}@example.com", "minutes": minutes}
            if action in REASONS:
                keys["reason"] = "a guarantee with credits" if answer == TRACED else random.choice(REASONS[action])
            yield _event(document, action, day, clock, **keys)
            if action == "escalate":
                role = "legal" if answer == TRACED else random.choice(("legal", "security", "product"))
                expert = {"answer": answer, "reviewer": f"{role}-1@example.com", "minutes": random.randint(10, 30)}
                yield _event(document, "resolved", day, clock + random.randint(40, 200), **expert)
