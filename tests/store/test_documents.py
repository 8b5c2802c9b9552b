"""Folders of documents as sources: what is extracted, what is refused, and how the texts are stored."""

import hashlib
import sys
import zipfile

import pytest

import pulls
from documents import docx, paragraph, pdf
from evalgate.model import limits, markup
from evalgate.shared.loading import load_suite
from evalgate.store.deleting import delete_runs
from evalgate.store.documents import extracting
from evalgate.store.workspace import Workspace
from harness import Project

FIVE = "Refunds take 5 days."


def register(project, documents, files="kb/**/*", **keys):
    project.define("a")
    for name, content in documents.items():
        project.write(f"sources/kb/{name}", content)
    project.write("sources/kb.yaml", {"sources": [{"files": files, "status": "approved", **keys}]})


def sources(project):
    return {source.id: source for source in load_suite(Workspace.find(project.root), "s").sources}


@pytest.mark.lowest
def test_each_format_is_registered_under_its_path_with_its_text_alone(project):
    table = f"<w:tbl><w:tr><w:tc>{paragraph(5)}</w:tc><w:tc>{paragraph(7)}</w:tc></w:tr></w:tbl>"
    edited = "<w:p><w:del><w:r><w:t>9</w:t></w:r></w:del><w:r><w:t>2</w:t></w:r><w:r><w:t>0%</w:t></w:r></w:p>"
    documents = {
        "a.md": "# Refunds\r\n\r\nRefunds take **5** days.\r\n",
        "b.txt": "2 * 3 <b>".encode("utf-16"),
        "deep/er/c.HTML": b'<meta charset="windows-1252"><script>a = "<p>9"</script><p style="width:90%">\x8080</p>',
        "d.pdf": pdf(FIVE, "Page two."),
        "e.docx": docx(edited + table, footnotes=paragraph("A note."), comments=paragraph("Say 3.")),
        "logo.png": b"\x89PNG",
        ".hidden.md": "Hidden.",
    }
    register(project, documents)
    assert {name: source.text for name, source in sources(project).items()} == {
        "kb/a.md": f"Refunds\n\n{FIVE}",
        "kb/b.txt": "2 * 3 <b>",
        "kb/deep/er/c.HTML": "€80",
        "kb/d.pdf": f"{FIVE}\n\nPage two.",
        "kb/e.docx": "20%\n\n5 | 7\n\nA note.",
    }
    assert project.json("validate")["warnings"] == []


@pytest.mark.parametrize(
    ("markdown", "text"),
    [
        ('<div style="width:90%">80%</div><!-- 70% --><style>p{top:60%}</style>', "80%"),
        ("![90% chart](a.png){width=50%} See [terms][t] [1][2].\n\n[t]: /27.html", "See terms [1][2]."),
        ("> 1. *One* _two_ snake_case 2*3\n- a < 5 and b > 7", "One two snake_case 2*3\na < 5 and b > 7"),
        ("`<b>*x*` \\*\n```sh\n# 1. a_b_\n```\nend", "<b>*x* *\n# 1. a_b_\n\nend"),
        ("| Plan | Days |\n|---|--:|\n| Pro | -5 |", "Plan | Days\nPro | -5"),
        ("Write to <help@example.com>. 5<sup>1</sup>", "Write to help@example.com. 5 1"),
    ],
)
def test_markdown_loses_its_markup_and_keeps_its_words(markdown, text):
    assert markup.markdown_to_text(markdown) == text


def test_html_keeps_cells_and_items_apart():
    html = '<table><tr><td>5<td>7</table><ul><li>a\nb<li title="x>9">c</ul><svg/>d<pre>e\nf</pre><script>9'
    assert markup.html_to_text(html) == "5 | 7\n\na b\nc\n\nd\n\ne\nf"


def test_front_matter_overrides_the_entry(project):
    documents = {
        "a.md": "\ufeff---\nStatus: draft\nvalid-until: 2030-01-01\nscope: {plan: pro}\nauthor: Legal\n---\nText.",
        "b.md": "+++\ndraft = true\nid = 'B'\nvalid_from = 2020-01-01\n+++\nText.",
        "c.md": "---\nOnly a rule\n---\nText.",
    }
    register(project, documents, scope={"region": "eu"})
    found = sources(project)
    assert {name: source.status for name, source in found.items()} == {
        "kb/a.md": "draft",
        "B": "draft",
        "kb/c.md": "approved",
    }
    first = found["kb/a.md"]
    assert (first.text, first.valid_until.year, first.scope) == ("Text.", 2030, {"region": ("eu",), "plan": ("pro",)})
    assert found["kb/c.md"].text == "Only a rule\nText."


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("scan.pdf", pdf(""), ": has no text"),
        ("a.html", "<script>draw()</script>", ": has no text"),
        ("a.pdf", b"<html>", ": is not a PDF"),
        ("a.pdf", pdf(FIVE)[:300], ": is a damaged PDF"),
        ("a.pdf", pdf(FIVE, password="synthetic"), ": is encrypted"),
        ("a.pdf", "version https://git-lfs.github.com/spec/v1\n", ": is a Git LFS pointer"),
        ("a.docx", b"PK", ": is damaged"),
        ("a.docx", docx(paragraph("&a;"), '<!DOCTYPE d [<!ENTITY a "b">]>'), ": is damaged"),
        ("a.docx", docx("<a>" * 200 + "</a>" * 200), ": is damaged"),
        ("a.txt", b"Text\0\1", ": is not a text file"),
        ("a.html", b"<p>caf\xe9", ":1: the file is not UTF-8"),
        ("a.md", "---\ntitle: A\nstatus: published\n---\nText.", ":3: status: `published` is not allowed"),
        ("a.md", "\n---\nstaus: draft\n---\nText.", ":3: staus: would be ignored. Did you mean `status`?"),
        ("a.md", "---\nstatus: draft\nText.", ": has front matter that never ends"),
        ("a.md", "+++\nstatus: draft\n+++\nText.", ": has front matter that is not TOML"),
    ],
    ids=lambda value: value if isinstance(value, str) else "bytes",
)
def test_a_document_that_cannot_be_used_is_named(project, name, content, message):
    register(project, {name: content})
    assert f"sources/kb/{name}{message}" in project.refused("validate")


@pytest.mark.parametrize(
    ("limit", "value", "name", "content"),
    [
        ("DOCUMENT_SIZE", 10, "a.md", FIVE),
        ("DOCUMENT_SIZE", 1000, "a.docx", docx(paragraph(FIVE * 100))),
        ("PDF_PAGES", 1, "a.pdf", pdf("One", "too many")),
        ("PDF_PAGE_SIZE", 10, "a.pdf", pdf("Too long")),
    ],
    ids=["file", "unpacked", "pages", "page"],
)
def test_a_document_past_a_limit_is_refused(project, monkeypatch, limit, value, name, content):
    register(project, {name: content})
    monkeypatch.setattr(limits, limit, value)
    assert "the limit of" in project.refused("validate")


@pytest.mark.parametrize(
    ("files", "names"),
    [
        ("kb/*", "a.md b.txt"),
        ("kb", "a.md b.txt old/c.md"),
        ("kb\\**\\*.{md,pdf}", "a.md old/c.md"),
        (["kb/**", "!kb/old", "kb/a.md"], "a.md b.txt"),
        (["kb/**", "!**/*.md"], "b.txt"),
    ],
)
def test_patterns(project, files, names):
    register(project, dict.fromkeys(["a.md", "b.txt", "old/c.md"], FIVE), files)
    (project.root / "sources/kb/old/loop").symlink_to("..")
    assert sorted(sources(project)) == [f"kb/{name}" for name in names.split()]


def test_a_wrong_entry_is_refused(project):
    project.write("../outside/a.md", FIVE)
    for files, message in (("bk/*", "matches no"), ("../../outside/*", "leads out"), (f"{project.root}/*", "absolute")):
        register(project, {"a.md": FIVE}, files)
        assert message in project.refused("validate")
    register(project, {}, id="A")
    assert "id: cannot be used with `files`" in project.refused("validate")
    project.write("sources/kb.yaml", {"sources": [{"files": "kb", "status": "approved"}, {"files": "kb/a.md"}]})
    assert "sources/kb/a.md is also registered" in project.refused("validate")
    register(project, {})
    (project.root / "sources/kb/link.md").symlink_to(project.root.parent / "outside/a.md")
    assert "`sources/kb/link.md` leads out" in project.refused("validate")


def test_documents_that_are_no_source_get_a_warning(project):
    project.define("a")
    for name in ("README.md", "kb/a.md", "kb/b.pdf"):
        project.write(f"sources/{name}", FIVE)
    text = project.cli("validate").text
    assert "sources/kb/a.md: is not registered" in text and '"kb/**/*"' in text and "1 more" in text
    outputs = project.write("answers.jsonl", [{"case": "a", "output": FIVE}])
    assert "sources/kb/a.md: is not registered" in project.cli("test", "--outputs", outputs).text
    register(project, {"prices.csv": "a,b"}, ["kb", "!kb/b.pdf"])
    (warning,) = project.json("validate")["warnings"]
    assert warning["file"] == "sources/kb/prices.csv"


def test_the_file_of_one_source_is_extracted_too(project):
    page = "<style>p{width:90%}</style><p>80%</p>"
    project.write("sources/faq.html", page)
    project.define("a", sources=[{"id": "F", "file": "faq.html", "sha256": hashlib.sha256(page.encode()).hexdigest()}])
    assert sources(project)["F"].text == "80%"


def test_an_edit_stores_one_text_and_a_lost_text_is_damage(project):
    register(project, {"a.md": "Unchanged words.", "b.md": FIVE})
    project.run("one", {"a": "fine"})
    project.write("sources/kb/b.md", "Refunds take 6 days.")
    project.run("two", {"a": "fine"})
    (stored,) = [path for path in (project.root / "runs/_inputs").iterdir() if b"Unchanged" in path.read_bytes()]
    project.cli("verify")
    stored.unlink()
    assert "is missing" in project.cli("verify", status=None).text
    assert project.gate("two")[0] == "BLOCKED"


def test_pruning_deletes_only_the_texts_that_no_run_needs(project):
    register(project, {"a.md": "Unchanged words.", "b.md": FIVE})
    project.run("one", {"a": "fine"})
    project.write("sources/kb/b.md", "Refunds take 6 days.")
    project.run("two", {"a": "fine"})
    delete_runs(Workspace.find(project.root), ["one"], ())
    assert FIVE.encode() not in b"".join(project.files("runs").values())
    project.cli("verify")


def test_a_pdf_is_extracted_once_and_a_damaged_cache_is_ignored(project, monkeypatch):
    register(project, {"a.pdf": pdf(FIVE)})
    sources(project)
    (cached,) = (project.root / ".evalgate_cache/documents").iterdir()
    cached.write_bytes(cached.read_bytes().replace(b"take 5", b"take 9"))
    assert sources(project)["kb/a.pdf"].text == FIVE
    monkeypatch.setattr(extracting, "_pdf_texts_by_hash", {})
    monkeypatch.setitem(sys.modules, "evalgate.store.documents.pdf_file", None)
    assert sources(project)["kb/a.pdf"].text == FIVE


def test_git_shows_an_edited_document_beside_the_workspace_and_a_clone_needs_no_reader(project, monkeypatch):
    evals = _InRepository(project.root / "evals")
    project.write("docs/a.pdf", pdf(FIVE))
    project.write("docs/drafts/b.md", FIVE)
    evals.write("sources/kb.yaml", {"sources": [{"files": ["../../docs/**/*", "!**/drafts/*"], "status": "approved"}]})
    project.commit()
    pulls.start(evals, cases=[{"id": "a", "sources": ["docs/a.pdf"]}, "b"])
    assert list(sources(evals)) == ["docs/a.pdf"]
    assert pulls.holding_either_way(evals) == {}

    project.write("docs/a.pdf", pdf("Refunds take 6 days."))
    assert pulls.holding_either_way(evals) == {"fresh": "INVALID"}
    pulls.released(evals, "v2", pulls.FINE, "v1")
    assert pulls.holding_either_way(evals) == {"policy": "INCONCLUSIVE"}
    pulls.sign(evals, "v2", "policy")
    evals.cli("gate", "--base", "main", "--record")
    evals.cli("report", "v2", "-o", "../../pack.zip")
    project.commit()

    monkeypatch.setattr(extracting, "_extract_pdf", None)
    monkeypatch.setattr(extracting, "_pdf_texts_by_hash", {})
    pulls.clone(project, "clone")
    Project(project.root.parent / "clone/evals").cli("verify")
    with zipfile.ZipFile(project.root.parent / "pack.zip") as archive:
        archive.extractall(project.root.parent / "pack")
    unpacked = Project(project.root.parent / "pack")
    unpacked.cli("verify")
    assert sources(unpacked) == {"docs/a.pdf": sources(evals)["docs/a.pdf"]}


class _InRepository(Project):
    """A workspace in a subfolder of a repository that exists already."""

    def commit(self):
        self.git("add", "--all")
        self.git("commit", "--quiet", "--message=Step")


@pytest.mark.parametrize("changed", ["b.md", "new.md"])
@pytest.mark.parametrize(("retrieved", "is_stale"), [([{"source": "kb/a.md", "text": FIVE}], True), (None, False)])
def test_a_document_that_a_search_may_now_find_needs_a_new_run(project, changed, retrieved, is_stale):
    register(project, {"a.md": FIVE, "b.md": "Shipping is free."})
    outputs = project.write("answers.jsonl", [{"case": "a", "output": FIVE, "retrieved": retrieved}])
    project.cli("test", "--outputs", outputs)
    project.commit()
    project.cli("accept", "--reason", "First run")
    project.write(f"sources/kb/{changed}", "Refunds take 9 days.")
    text = project.cli("gate", status=None).text
    assert (f"sources changed since the run: kb/{changed}" in text) == is_stale
