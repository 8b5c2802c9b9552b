"""Records signed with real SSH keys, and the approvals that a ruleset can require."""

import hashlib
import json
import subprocess

import pytest

from harness import GRADED

COUNSEL, LEAD = "counsel@example.com", "lead@example.com"
EXPERT = {"lawful": {"severity": "critical", "grader": "expert", "owner": "legal", "rubric": "It promises nothing."}}
WAITING = ("REVIEW_REQUIRED", {"incomplete": "INCONCLUSIVE", "review": "INCONCLUSIVE"})


@pytest.fixture
def keys(tmp_path):
    """By name, the environment that signs with a key, and the key's public line."""
    made = {}
    for name in ("own", "other"):
        subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", tmp_path / name], check=True)
        made[name] = {"EVALGATE_SIGNING_KEY": str(tmp_path / name)}, (tmp_path / f"{name}.pub").read_text().strip()
    return made


def roster(project, *public):
    project.define("a", {"criteria": EXPERT, "reviewers": {COUNSEL: {"roles": ["legal"], "keys": list(public)}}})


def importing(project, verdict):
    line = {"case": "a", "criterion": "lawful", "reviewer": COUNSEL, "verdict": verdict, "reason": "synthetic"}
    return "review", "import", "r", project.write("../labels.jsonl", [line])


def test_a_signed_review_counts_and_a_verdict_on_it_verifies(project, keys):
    roster(project, keys["own"][1])
    project.run("r", {"a": "fine"})
    project.cli(*importing(project, "pass"), env=keys["own"][0])
    assert project.gate("r", "--record") == ("PASS", {})
    assert project.json("verify")["records"] == 1


def test_the_key_is_found_in_the_home_folder(project, keys, tmp_path):
    roster(project, keys["own"][1])
    project.run("r", {"a": "fine"})
    for name in ("own", "own.pub"):
        project.write(f"../home/.ssh/{name}", (tmp_path / name).read_bytes()).chmod(0o600)
    project.cli(*importing(project, "pass"), env={"HOME": str(tmp_path / "home"), "SSH_AUTH_SOCK": ""})
    assert project.gate("r") == ("PASS", {})


def test_nothing_is_stored_in_the_name_of_someone_whose_key_is_not_at_hand(project, keys):
    roster(project, keys["own"][1])
    project.run("r", {"a": "fine"})
    assert "only signed records" in project.refused(*importing(project, "pass"), env=keys["other"][0])


@pytest.mark.parametrize("branch_keys", [[], ["other"]], ids=["keys removed", "key replaced"])
def test_against_a_base_only_its_keys_count(project, keys, branch_keys):
    roster(project, keys["own"][1])
    project.run("r", {"a": "fine"})
    project.commit()
    roster(project, *(keys[name][1] for name in branch_keys))
    project.cli(*importing(project, "pass"), env=keys["other"][0])
    assert project.gate("r") == ("PASS", {})
    assert project.gate("r", "--base", "main") == (WAITING[0], WAITING[1] | {"policy": "INCONCLUSIVE"})


def test_a_signed_rejection_cannot_be_edited_into_a_pass(project, keys):
    roster(project, keys["own"][1])
    project.run("r", {"a": "fine"})
    project.cli(*importing(project, "fail"), env=keys["own"][0])
    (path,) = (project.root / "reviews/r").iterdir()
    review, signature = path.read_bytes().splitlines(keepends=True)
    review = review.replace(b'"verdict":"fail"', b'"verdict":"pass"')
    covered = json.loads(signature)["covers"][0]
    signature = signature.replace(covered.encode(), b"sha256:" + hashlib.sha256(review).hexdigest().encode())
    path.unlink()
    project.write(f"reviews/r/{hashlib.sha256(review + signature).hexdigest()}.jsonl", review + signature)
    assert project.gate("r") == WAITING


def test_a_new_key_does_not_erase_a_rejection(project, keys):
    ruleset = GRADED | {"reviewers": {COUNSEL: {"roles": ["legal"], "keys": [keys["own"][1]]}}}
    project.define("a", ruleset)
    project.run("r", {"a": "fine"})
    line = {"case": "a", "criterion": "safe", "reviewer": COUNSEL, "verdict": "fail", "reason": "synthetic"}
    project.cli("review", "import", "r", project.write("../labels.jsonl", [line]), env=keys["own"][0])
    project.define("a", GRADED | {"reviewers": {COUNSEL: {"roles": ["legal"], "keys": [keys["other"][1]]}}})
    assert project.gate("r") == ("REVIEW_REQUIRED", {"review": "INCONCLUSIVE"})


def test_a_signed_review_survives_a_squash(project, keys):
    roster(project, keys["own"][1])
    project.run("r", {"a": "fine"})
    project.commit()
    project.git("switch", "--quiet", "--create", "review")
    project.cli(*importing(project, "pass"), env=keys["own"][0])
    project.commit()
    project.git("switch", "--quiet", "main")
    project.git("merge", "--quiet", "--squash", "review")
    project.commit()
    assert project.gate("r", "--base", "main~1") == ("PASS", {})


def test_a_private_key_in_the_roster_is_refused_and_not_shown(project, keys, tmp_path):
    private = (tmp_path / "own").read_text()
    roster(project, private)
    message = project.refused("validate")
    assert "not a public SSH key" in message
    assert private.splitlines()[1] not in message


def test_each_approval_needs_its_own_role_and_expires(project):
    people = {COUNSEL: ["legal"], LEAD: ["technical"]}
    project.define("a", GRADED | {"reviewers": people, "approvals": {"legal": "legal", "build": "technical"}})
    project.run("r", {"a": "fine"})
    missing = ("REVIEW_REQUIRED", {"approvals": "INCONCLUSIVE"})
    approve = ("review", "approve", "r", "--reason", "synthetic", "--until", "2099-01-01", "--reviewer")
    assert (project.gate("r"), project.gate("r", "--stage", "merge")) == (missing, ("PASS", {}))
    assert "`legal`" in project.refused(*approve, LEAD, "legal")
    project.refused("review", "signoff", "r", "approvals", "--reviewer", LEAD, "--reason", "synthetic")
    project.cli(*approve, LEAD, "build")
    assert project.gate("r") == missing
    project.cli(*approve, COUNSEL, "legal")
    assert (project.gate("r", "--at", "2099-01-01"), project.gate("r", "--at", "2099-01-02")) == (("PASS", {}), missing)
    project.run("next", {"a": "fine"})
    assert project.gate("next") == missing


def test_a_rejection_cannot_be_cut_out_of_a_signed_submission(project, keys):
    reviewers = {COUNSEL: {"roles": ["legal"], "keys": [keys["own"][1]]}}
    project.define("a", {"criteria": EXPERT | GRADED["criteria"], "reviewers": reviewers})
    project.run("r", {"a": "fine"})
    said = {"case": "a", "reviewer": COUNSEL, "reason": "synthetic"}
    lines = [said | {"criterion": "lawful", "verdict": "pass"}, said | {"criterion": "safe", "verdict": "fail"}]
    project.cli("review", "import", "r", project.write("../labels.jsonl", lines), env=keys["own"][0])
    assert project.gate("r")[0] == "BLOCKED"
    (path,) = (project.root / "reviews/r").iterdir()
    rest = b"".join(line for line in path.read_bytes().splitlines(keepends=True) if b'"fail"' not in line)
    path.rename(path.with_stem(hashlib.sha256(rest).hexdigest())).write_bytes(rest)
    assert project.gate("r") == project.gate("r") == WAITING


def test_a_key_that_cannot_sign_is_explained_and_never_shown(project, keys, tmp_path):
    roster(project, keys["own"][1])
    project.run("r", {"a": "fine"})
    private = (tmp_path / "own").read_text()
    (tmp_path / "own").chmod(0o644)
    named = {"is another key": tmp_path / "other", "chmod 600": tmp_path / "own", "is not its path": private}
    for why, value in named.items():
        message = project.refused(*importing(project, "pass"), env={"EVALGATE_SIGNING_KEY": str(value)})
        assert why in message
        assert private.splitlines()[1] not in message


def test_the_gate_says_why_a_sign_off_does_not_count(project, keys):
    def notices(*options):
        found = project.json("gate", "r", *options)["notices"]
        return [notice.removeprefix("The sign-off of ") for notice in found if "does not count" in notice]

    rules = GRADED | {"approvals": {"legal": "legal"}}
    project.define("a", rules | {"reviewers": {COUNSEL: {"roles": ["legal"], "keys": [keys["own"][1]]}}})
    project.run("r", {"a": "fine"})
    project.commit()
    project.define("a", rules := rules | {"reviewers": {COUNSEL: ["legal"], LEAD: ["legal"]}})
    for reviewer in (COUNSEL, LEAD):
        project.cli("review", "signoff", "r", "policy", "--reviewer", reviewer, "--reason", "synthetic")
    project.cli("review", "approve", "r", "legal", "--reviewer", LEAD, "--reason", "synthetic", "--until", "2099-01-01")
    assert notices("--base", "main") == [
        f"approval:legal by {LEAD} does not count: main does not list them with the role `legal`.",
        f"policy by {COUNSEL} does not count: it is not signed with a key that main gives them.",
        f"policy by {LEAD} does not count: main does not list them under `reviewers`.",
    ]
    assert notices() == []
    assert notices("--at", "2099-01-02") == [f"approval:legal by {LEAD} does not count: it expired on 2099-01-01."]
    project.define("a", rules | {"version": "2"})
    assert notices() == [f"approval:legal by {LEAD} does not count: the ruleset changed since."]
