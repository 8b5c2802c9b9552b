"""The plugin of docs/plugins.md, installed as pip would leave it, and used by real processes."""

import json
import os
import re
import shutil
import tomllib

import pytest

from harness import ROOT, Project, criterion, forbid

BLOCKS = dict(re.findall(r"```(\w+)\n(.*?)```", (ROOT / "docs/plugins.md").read_text(), re.DOTALL))
NAME = "acme.questions"


class Site(Project):
    def install(self, version="1.0", code=BLOCKS["python"]):
        shutil.rmtree(self.root)
        package = tomllib.loads(BLOCKS["toml"])["project"]
        points = "".join(f"{name} = {target}\n" for name, target in package["entry-points"]["evalgate.checks"].items())
        self.write("acme_checks.py", code)
        self.write(f"acme_checks-{version}.dist-info/METADATA", f"Name: {package['name']}\nVersion: {version}\n")
        self.write(f"acme_checks-{version}.dist-info/entry_points.txt", f"[evalgate.checks]\n{points}")

    def ask(self, project, *arguments):
        process = project.spawn(*arguments, "--json", env={"PYTHONPATH": f"{self.root}{os.pathsep}{ROOT}"})
        return json.loads(process.communicate()[0])

    def answer(self, project, outputs):
        path = project.write("../o.jsonl", [{"case": case, "output": text} for case, text in outputs.items()])
        self.ask(project, "run", "s", "--name", "r", "--outputs", path)

    def terminals(self, project):
        return [case["terminal"] for case in self.ask(project, "check", "r")["cases"]]


@pytest.fixture
def site(tmp_path):
    return Site(tmp_path / "site")


def test_the_documented_plugin_works_and_a_new_version_computes_again(project, site):
    site.install()
    project.define("ab", BLOCKS["yaml"])
    validated = site.ask(project, "validate")
    assert (validated["examples"], validated["failures"]) == (2, [])
    site.answer(project, {"a": "Why?", "b": "Why? How? When?"})
    assert site.terminals(project) == ["ACCEPTABLE", "MAJOR_WRONG"]
    site.install("1.1", BLOCKS["python"].replace("> self.max", ">= 1"))
    assert site.terminals(project) == ["MAJOR_WRONG", "MAJOR_WRONG"]
    assert "Install its plugin" in project.refused("check", "r")


def test_a_plugin_that_old_evidence_needs_and_is_missing_is_an_error(project, site):
    site.install()
    project.define([{"id": "a", "checks": [NAME]}, "b"])
    site.answer(project, {"a": "Fine.", "b": "Fine."})
    assert project.terminals("r") == {"a": "EXCLUDED", "b": "ACCEPTABLE"}
    assert project.gate("r") == ("BLOCKED", {"evidence": "INVALID"})


@pytest.mark.parametrize(("fail_open", "terminal"), [(False, "EXCLUDED"), (True, "ACCEPTABLE")])
def test_a_check_that_raises_costs_only_its_case(project, site, fail_open, terminal):
    site.install(code=BLOCKS["python"].replace("> self.max", "and 1 / 0"))
    criteria = {"c": criterion("warning", NAME, fail_open=fail_open), "d": criterion("major", forbid("x"))}
    project.define("ab", {"criteria": criteria})
    site.answer(project, {"a": "Why?", "b": "Fine."})
    a, b = site.ask(project, "check", "r")["cases"]
    assert (a["terminal"], b["terminal"], b["findings"]) == (terminal, "ACCEPTABLE", [])
    assert "ZeroDivisionError" in a["findings"][0]["message"]


def test_a_plugin_that_does_not_load_says_why(project, site):
    site.install(code="raise SystemExit('no licence')")
    assert "does not load: no licence" in site.ask(project, "checks", NAME)["error"]


def test_two_plugins_of_one_name_are_refused(project, site):
    site.install()
    site.write("rival-1.dist-info/METADATA", "Name: rival\nVersion: 1\n")
    site.write("rival-1.dist-info/entry_points.txt", f"[evalgate.checks]\n{NAME} = rival:Questions\n")
    assert "more than one plugin" in site.ask(project, "checks", NAME)["error"]
