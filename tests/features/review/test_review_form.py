"""`review export -o form.html`: what the file holds, and what it may replace."""

import json
import re

from experts import ANCHOR, RUN, export, label, waiting


def export_form(project, *options):
    project.cli("review", "export", RUN, "-o", "form.html", *options)
    return (project.root / "form.html").read_text(encoding="utf-8")


def read_data(page):
    return json.loads(re.search(r'id="form-data">(.*?)</script>', page, re.DOTALL)[1])


def test_the_source_of_a_form_gives_away_no_run_no_other_verdict_and_no_anchor(project):
    waiting(project, {"a": "Plain </script><!-- words", "b": "Fine."}, raters=2, anchors=[ANCHOR])
    label(project, ["b"], "fail", reviewer="lawyer-2", reason="A private opinion.")
    page = export_form(project, "--reviewer", "lawyer-1")
    assert [word for word in (RUN, "lawyer-2", "private opinion", "<!--", str(project.root)) if word in page] == []
    assert page.count("</script") == 2 and "default-src &#39;none&#39;" in page and "unsafe-" not in page

    items = read_data(page)["items"]
    assert "anchor" not in json.dumps(items) and ANCHOR["output"] in json.dumps(items)
    assert [item["token"] for item in items] == [
        row["item"] for row in export(project, "s.csv", "--reviewer", "lawyer-1")
    ]


def test_progress_belongs_to_one_set_of_tasks(project):
    waiting(project, "ab")
    first = export_form(project)
    assert export_form(project) == first
    assert read_data(export_form(project, "--limit", "1"))["id"] != read_data(first)["id"]


def test_a_form_replaces_no_other_page_and_is_not_what_comes_back(project):
    waiting(project, "a")
    project.write("page.html", "<p>Mine.</p>")
    assert "is not a review form" in project.refused("review", "export", RUN, "-o", "page.html")
    assert (project.root / "page.html").read_text() == "<p>Mine.</p>"
    assert f"review import {RUN} FILE" in project.cli("review", "export", RUN, "-o", "form.html").text
    assert "Save file" in project.refused("review", "import", RUN, "form.html")
