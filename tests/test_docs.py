"""The manual says what the product does."""

import re
import subprocess
import sys

import pytest

import reference
import surface
from harness import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCED = re.compile(r"```(\w*)\n(.*?)```", re.DOTALL)


def text(page):
    return (ROOT / page).read_text(encoding="utf-8")


def blocks(page, language):
    return [block for kind, block in FENCED.findall(text(page)) if kind == language]


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", FENCED.sub("", text(page)))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", reference.PAGES)
def test_the_generated_reference_is_current(page):
    assert text(f"docs/{page}") == reference.PAGES[page](), "run `make docs`"


def test_the_reference_lists_each_option_under_its_command():
    sections = dict(re.findall(r"(?ms)^## (evalgate(?: [a-z]+)*)[^\n]*\n(.*?)(?=^## |\Z)", text("docs/commands.md")))
    for path, words in surface.commands().items():
        options = set(re.findall(r"(?m)^--[a-z-]+", "\n".join(words))) - {"--json"}
        assert options <= set(re.findall(r"`(?:-\w, )?(--[a-z-]+)", sections[path])), path


def test_every_link_leads_somewhere():
    broken = []
    for page in PAGES:
        for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", FENCED.sub("", text(page))):
            target = page.parent / file if file else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append((page.name, file, anchor))
    assert broken == []


def test_every_source_file_that_the_design_names_exists():
    named = re.findall(r"`(\w[\w/]*\.py)`", text("docs/architecture.md"))
    assert (
        named
        and [name for name in named if not (ROOT / name).exists() and not (ROOT / "evalgate" / name).exists()] == []
    )


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in text("README.md")] == []


def test_every_command_and_option_in_the_manual_exists():
    known = {path: {re.split("[=!]", word)[0] for word in words} for path, words in surface.commands().items()}
    manual = "".join(text(page) for page in PAGES if page.name != "commands.md").replace("\\\n", " ")
    typed = re.findall(r"(?m)^(?:\$ )?(evalgate [a-z][^#\n]*)", "".join(block for _, block in FENCED.findall(manual)))
    typed += re.findall(r"`(evalgate [a-z][^`]*)`", manual)
    wrong = []
    for line in typed:
        path = next((path for n in (3, 2) if (path := " ".join(line.split()[:n])) in known), None)
        if not path or set(re.findall(r" \[?(--[a-z-]+)", line)) - known[path] - {"--help"}:
            wrong.append(line)
    assert typed and wrong == []


def test_the_sample_files_are_valid(project):
    for name, block in zip(
        ("cases/s.yaml", "sources/s.yaml", "rulesets/s.yaml"), blocks("docs/formats.md", "yaml"), strict=True
    ):
        project.write(name, block)
    assert project.json("validate")["suites"] == {"s": 1}


def test_the_python_examples_run(project):
    project.cli("init")
    script, test_module = blocks("docs/python.md", "python")
    project.write("test_release.py", f"{script}\n{test_module}")
    command = [sys.executable, "-m", "pytest", "-qs", "-p", "pytest_evalgate"]
    done = subprocess.run(command, cwd=project.root, capture_output=True, text=True)
    assert "<BLOCKED test-" in done.stdout and "4 passed" in done.stdout, done.stdout
