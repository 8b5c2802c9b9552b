"""`outcomes import`: what is stored, what counts once, and what is refused."""

import re
import shutil
from datetime import UTC, datetime

import pytest
import yaml
from openpyxl import Workbook

from evalgate.features.outcomes.timestamps import TimestampParser, parse_time_zone
from evalgate.model.outcomes import DateOrder
from harness import GRADED, ROOT

NINE = datetime(2026, 7, 1, 9, tzinfo=UTC)
ACCEPT = {"document": "d", "answer": "q", "action": "accept", "reviewer": "r", "minutes": 2, "at": "2026-07-01T09:00Z"}
ASSIGNED = {"document": "d", "arm": "assisted", "action": "assigned", "at": "2026-07-01T09:00Z"}
READY = ASSIGNED | {"action": "ready", "at": "2026-07-01T17:00Z"}


@pytest.fixture
def shadow(project):
    project.define("a")
    project.run("r", {"a": "fine"})
    return project


def take(project, content, *options, name="events.jsonl"):
    return project.json("outcomes", "import", "r", project.write(f"../{name}", content), *options)


def summary(project):
    return project.json("outcomes", "summary", "r")


def test_the_same_events_add_nothing_in_any_format_or_spelling(shadow):
    assert take(shadow, [ACCEPT, ASSIGNED, READY])["added"] == 3
    before = shadow.files()
    sheet = (
        "Export of the tracker\n\nDocument;Answer;Action;Reviewer;Minutes;Arm;At;_notes\n"
        "d;q;Accept;R;2,0;;01.07.2026 11:00;x\nd;;READY;;;Assisted;2026-07-01T12:00:00.250-05:00;\n"
    )
    view = take(shadow, sheet, "--timezone", "Europe/Berlin", "--date-order", "dmy", name="events.csv")
    assert (view["added"], view["known"], view["stored"]) == (0, 2, None)
    book = Workbook()
    book.active.append(list(ACCEPT))
    book.active.append(list((ACCEPT | {"at": datetime(2026, 7, 1)}).values()))
    book.save(path := shadow.root.parent / "events.xlsx")
    assert shadow.json("outcomes", "import", "r", path, "--timezone=-09:00")["known"] == 1
    assert shadow.files() == before


def test_names_that_look_the_same_are_the_same(shadow):
    take(shadow, [ACCEPT | {"document": "Caf\u00e9 bid", "answer": 7}])
    assert take(shadow, [ACCEPT | {"document": " Cafe\u0301\u00a0bid", "answer": "7"}])["added"] == 0


def test_an_overlapping_import_adds_only_what_is_new(shadow):
    take(shadow, [ACCEPT, ASSIGNED])
    view = take(shadow, [ASSIGNED, READY, READY])
    assert (view["added"], view["known"]) == (1, 2)
    assert summary(shadow)["median_cycle_hours"] == {"assisted": 8}


def test_events_that_two_branches_imported_count_once(shadow):
    take(shadow, [ACCEPT])
    shutil.move(shadow.root / "reviews", aside := shadow.root.parent / "branch")
    take(shadow, [ACCEPT | {"at": "2026-07-01 11:00 +02:00"}, ASSIGNED])
    shutil.copytree(aside, shadow.root / "reviews", dirs_exist_ok=True)
    view = summary(shadow)
    assert len(shadow.files("reviews/r")) == 2
    assert (view["exposure"]["events"], view["expert_hours"]) == (2, pytest.approx(2 / 60, abs=1e-6))


def test_a_later_row_can_add_minutes_and_the_synthetic_mark_but_not_take_them_back(shadow):
    take(shadow, [ACCEPT | {"minutes": None}])
    assert take(shadow, [ACCEPT | {"minutes": 60}], "--synthetic")["amended"] == 1
    view = take(shadow, [ACCEPT | {"minutes": 6}])
    assert (view["amended"], view["stored"]) == (0, None)
    view = summary(shadow)
    assert (view["exposure"]["events"], view["expert_hours"], view["synthetic"]) == (1, 1, True)
    assert "Synthetic: 1 of 1 event" in shadow.cli("outcomes", "summary", "r").text
    assert "synthetic data makes up 1 of 1 event" in str(shadow.json("gate", "r")["conditions"])


def test_a_dry_run_stores_nothing(shadow):
    assert take(shadow, [ACCEPT], "--dry-run")["added"] == 1
    assert not shadow.files("reviews")


def test_events_belong_to_one_run(shadow):
    shadow.run("other", {"a": "fine too"})
    take(shadow, [ACCEPT])
    assert shadow.json("outcomes", "summary", "other")["state"] == "NOT_MEASURED"


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (ACCEPT | {"action": "acept"}, "action: `acept` is not allowed. Did you mean `accept`?"),
        (ACCEPT | {"minutes": -1}, "minutes: must be greater than or equal to 0"),
        (ACCEPT | {"minutes": "nan"}, "minutes: must be a finite number"),
        (ACCEPT | {"at": "01/07/2026 09:00Z"}, "give --date-order"),
        (ACCEPT | {"at": "2026-07-01 09:00"}, "give --timezone"),
        (ACCEPT | {"at": None}, "at: is missing"),
        (ACCEPT | {"answer": " "}, "answer: is missing"),
        (ACCEPT | {"arm": "baseline"}, "arm: is baseline"),
        (ACCEPT | {"severity": "critical"}, "severity: is only for a correction"),
        (ACCEPT | {"minuts": 1}, "Did you mean `minutes`?"),
        (ACCEPT | {"action": "correction"}, "severity: is missing"),
        (ACCEPT | {"action": "correction", "severity": "major", "answer": "z"}, "`correction` comes before a review"),
        (ACCEPT | {"action": "resolved"}, "`resolved` comes before `escalate`"),
        (READY | {"arm": None}, "arm: is missing"),
        (READY | {"arm": "baseline"}, "`ready` comes before `assigned`"),
        (READY | {"at": "2026-07-01T10:00+02:00"}, "`ready` comes before `assigned`"),
        (READY | {"action": "resumed"}, "`resumed` comes before `paused`"),
    ],
)
def test_a_faulty_row_is_refused_with_its_line(shadow, row, message):
    text = shadow.refused("outcomes", "import", "r", shadow.write("../e.jsonl", [ASSIGNED, ACCEPT, row]))
    assert "e.jsonl:3: " in text
    assert message in text


def test_ready_is_held_to_the_events_on_record(shadow):
    take(shadow, [ASSIGNED])
    early = shadow.write("../e.jsonl", [READY | {"at": "2026-07-01T08:00Z"}])
    assert "2026-07-01 09:00:00 UTC" in shadow.refused("outcomes", "import", "r", early)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("e.jsonl", "\n", "holds no events"),
        ("e.csv", "document,action,at,ticket\nd,accept,2026-07-01,7\n", "e.csv:1: ticket: unknown column"),
        ("e.ods", "", "is not a CSV or xlsx file"),
    ],
)
def test_a_faulty_file_is_refused(shadow, name, content, message):
    assert message in shadow.refused("outcomes", "import", "r", shadow.write(f"../{name}", content))


@pytest.mark.parametrize("zone", ["EST", "Mars/Olympus", "../etc", "Europe/", "+25:00"])
def test_an_unknown_zone_is_refused(shadow, zone):
    file = shadow.write("../e.jsonl", [ACCEPT])
    assert "is not a time zone" in shadow.refused("outcomes", "import", "r", file, "--timezone", zone)


@pytest.mark.parametrize(
    "typed",
    [
        "2026-07-01T09:00:00Z",
        "2026-07-01T11:00:00.999+0200",
        "2026-07-01 04:00:00-05",
        "2026/7/1 14:30 +05:30",
        "Wed, 01 Jul 2026 09:00:00 GMT",
        "July 1, 2026 at 11:00 a.m. GMT+2",
        "1 Jul 2026 12:00 AM -09:00",
        "2026年7月1日 17:00",
        "07/01/26 5:00 PM",
    ],
)
def test_a_time_has_one_reading(typed):
    assert TimestampParser(parse_time_zone("Asia/Shanghai"), DateOrder.MDY).parse(typed) == NINE


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("2026-10-25 02:30", "the clocks of Europe/Berlin changed"),
        ("2026-03-29 02:30", "the clocks of Europe/Berlin changed"),
        ("2026-07-01 09:00 CST", "`CST` is not an offset"),
        ("2026-07-01 25:00", "no such time of day"),
        ("2026-07-01 09.30", "not a date with a time"),
        ("13.07.2026 09.30", "not a date with a time"),
        ("1 July 2026 9am", "not a date with a time"),
        ("1 July 2026 9h30", "not a date with a time"),
        ("2026-07-01T09", "not a date with a time"),
        ("2026-02-30 09:00", "not a date"),
        ("0001-01-01 00:00", "in the year 1"),
        ("09:00", "not a date with a time"),
        (46204.375, "not a date with a time"),
        (46204.25, "not a date"),
        (1782896400, "not a date with a time"),
    ],
)
def test_a_time_without_one_reading_is_refused(typed, message):
    with pytest.raises(ValueError, match=message):
        TimestampParser(parse_time_zone("Europe/Berlin")).parse(typed)


def test_the_manuals_example_is_read_and_held_to_its_limits(shadow):
    manual = (ROOT / "docs/outcomes.md").read_text().partition("## Matched baselines")[0]
    blocks = dict(re.findall(r"```(\w+)\n(.*?)```", manual, re.DOTALL))
    shadow.write("rulesets/s.yaml", yaml.safe_dump(GRADED) + blocks["yaml"])
    assert take(shadow, blocks["csv"], "--timezone", "Europe/Berlin", name="events.csv")["added"] == 6
    view = summary(shadow)
    assert view["found_later"] == {"minor_edit": 1}
    assert {limit["id"]: limit["state"] for limit in view["limits"] if limit["state"] != "PASS"} == {
        "min_events": "INCONCLUSIVE",
        "max_median_cycle": "NOT_MEASURED",
    }


@pytest.mark.parametrize(
    ("second", "message"),
    [("2026-07-01 12:00;1.200", ":3: minutes: `1.200` is ambiguous"), ("2026-07-02;5", ":3: at: has no time of day")],
)
def test_a_cell_that_would_flatter_the_figures_is_refused(shadow, second, message):
    sheet = (
        f"document;answer;reviewer;action;at;minutes\nd;q;r;escalate;2026-07-01 09:00;2,5\nd;q;r;resolved;{second}\n"
    )
    assert message in shadow.refused("outcomes", "import", "r", shadow.write("../e.csv", sheet), "--timezone", "UTC")
