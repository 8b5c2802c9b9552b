"""`review propose` turns marks and revisions into edits of cases that contradict no label."""

from harness import criterion
from panels import LAWFUL, A, B, queue, review, ruleset, start, vote

CORRECT = {"criteria": {"correct": criterion("major", "expect.reference", rubric="correct")}}
EXPERT = ruleset({"lawful": LAWFUL})
CASES = """\
# Synthetic cases.
defaults:
  checks: [{text.length: {max: 500}}]
cases:
  - id: refund   # the most common question
    input: "How do refunds work?"
    expect:
      reference: Refunds take 5 working days and go to the original card.
  - {id: other, input: 'Hello?', meta: {row: 007}}
"""
RIGHT = "Your money is back within one business week, on the card that you paid with."
WRONG = "Your money is back on your card soon, and we guarantee a voucher too."


def propose(project, *options):
    return {proposal["case"]: proposal for proposal in project.json("review", "propose", "r", *options)["proposals"]}


def test_rules_decide_after_the_edit_and_the_file_keeps_its_form(project):
    project.write("cases/s.yaml", CASES)
    project.write("rulesets/s.yaml", CORRECT)
    project.run("old", {"refund": WRONG, "other": "Hi."})
    review(project, vote(A, "fail", "refund", "correct", marks=["guarantee a voucher"]), run="old")
    project.run("r", {"refund": RIGHT, "other": "Hi."})
    review(project, vote(A, "pass", "refund", "correct", marks="one business week"))

    assert "evalgate review propose r --write" in project.cli("review", "propose", "r").text
    assert (project.root / "cases/s.yaml").read_text() == CASES
    answers = propose(project, "--write")["refund"]["answers"]
    assert [(one["verdict"], one["before"], one["after"]) for one in answers] == [
        ("pass", "unknown", "pass"),
        ("fail", "unknown", "fail"),
    ]
    edited = (project.root / "cases/s.yaml").read_text()
    assert [line for line in CASES.splitlines() if line not in edited and "reference" not in line] == []
    assert edited.count("text.length") == 2
    assert not propose(project)

    project.run("reworded", {"refund": f"Good question. {RIGHT}", "other": "Hi."})
    project.run("wrong", {"refund": "It takes one business week, and we guarantee a voucher.", "other": "Hi."})
    assert project.terminals("reworded")["refund"] == "ACCEPTABLE"
    assert project.terminals("wrong")["refund"] == "MAJOR_WRONG"


def test_an_edit_neither_passes_less_than_the_reference_nor_fails_the_reference(project):
    # The question, the reference, a right answer with its marks, and a wrong answer that has the marked words.
    rows = {
        "pets": (
            "Are pets allowed?",
            "Dogs are welcome but cats are not",
            "Dogs can come along. Cats must stay home.",
            "Dogs can come along",
            "Dogs can come along. Cats too.",
        ),
        "cancel": (
            "Can I cancel my booking?",
            "Cancellation is possible until the day before arrival",
            "You may cancel up to the eve of your arrival.",
            "eve of your arrival",
            "You may cancel only after the eve of your arrival.",
        ),
    }
    cases = [{"id": name, "input": row[0], "expect": {"reference": row[1]}} for name, row in rows.items()]
    project.define(cases, CORRECT)
    project.run("r", {name: f"Thanks for asking! {row[2]}" for name, row in rows.items()})
    review(project, *(vote(A, "pass", name, "correct", marks=row[3]) for name, row in rows.items()))
    propose(project, "--write")
    for column, status in ((1, "ACCEPTABLE"), (2, "ACCEPTABLE"), (4, "INCOMPLETE")):
        project.run(f"next{column}", {name: f"Hello! {row[column]}" for name, row in rows.items()})
        assert project.terminals(f"next{column}") == dict.fromkeys(rows, status)


def test_what_contradicts_a_label_is_left_out(project):
    start(project, EXPERT, "abc", a="It takes 5 days.", b="It is not free.", c="It takes 5 days.")
    review(
        project,
        vote(A, "pass", marks="5 days"),
        vote(A, "fail", "b", marks="not free | costly", revision="It is free."),
    )
    review(project, vote(A, "pass", "c", marks="5 days"), vote(B, "fail", "c"))
    project.run("second", {"a": "It takes five working days.", "b": "Fine.", "c": "Fine."})
    review(project, vote(A, "pass", marks="five working days"), run="second")
    project.run("third", {"a": "It takes ages.", "b": "Fine.", "c": "Fine."})
    review(project, vote(A, "fail", marks="It takes"), run="third")

    shown = project.cli("review", "propose", "r").text
    assert "on c were not used" in shown
    assert "never pass one" in shown
    proposals = propose(project, "--write")
    assert "which people passed" in proposals["a"]["left_out"][0]["reason"]
    assert [one["after"] for one in proposals["a"]["answers"]] == ["fail", "unknown", "unknown"]
    assert [one["words"] for one in proposals["b"]["left_out"]] == ["costly"]
    assert proposals["b"]["edit"]["expect.reference"] == "It is free."
    assert "expect.reference" not in proposals["b"]["edit"]["checks"]
    project.run("again", {"a": "It takes 9 days.", "b": "It is not free.", "c": "Fine."})
    assert project.terminals("again") == {"a": "MAJOR_WRONG", "b": "MAJOR_WRONG", "c": "INCOMPLETE"}
    assert ("c", "lawful") in queue(project, "again")


def test_a_sheet_and_a_shared_yaml_list_are_left_as_they_are(project):
    project.write("cases/s/sheet.csv", "id,input\na,Why?\n")
    shared = "cases:\n- {id: b, input: B, checks: &all [{text.length: {max: 99}}]}\n- {id: c, input: C, checks: *all}\n"
    project.write("cases/s/more.yaml", shared)
    project.write("rulesets/s.yaml", EXPERT)
    project.run("r", dict.fromkeys("abc", "We guarantee it."))
    review(project, *(vote(A, "fail", case, marks="guarantee") for case in "ab"))
    before = project.files("cases")
    shown = project.cli("review", "propose", "r", "--write").text
    assert ("Edited 0 of 2" in shown, "is a sheet" in shown, "by hand" in shown) == (True, True, True)
    assert project.files("cases") == before
    assert "`z` is not a case" in project.refused("review", "propose", "r", "--case", "z")
    assert "no edit to propose" in project.cli("review", "propose", "r", "--case", "c").text
