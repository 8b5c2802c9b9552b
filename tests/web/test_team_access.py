"""What each person may see and do on a team's server."""

import json
import subprocess
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from starlette.responses import Response
from starlette.routing import Route

from evalgate.web.team.permissions import ROUTE_ACCESS
from experts import records
from teams import RULES, canaries, define_suite, give_all, make_run, start_sitting, team_server

PEOPLE = ("nobody", "leaver", "lawyer-1", "seller", "chair", "customer", "director", "developer")
"""`nobody` has no link, and `leaver` has one but is in no ruleset any more."""
OPEN = (200,) * 8
LISTED = (401, 403, 200, 200, 200, 200, 200, 200)
ENGINEERS = (401, 403, 403, 403, 403, 403, 403, 200)
REVIEWERS = (401, 403, 200, 200, 200, 403, 403, 403)
OWN_SITTING = (401, 403, 200, 404, 404, 403, 403, 403)
"""The sitting is that of lawyer-1."""
STATUSES = {
    "GET /static/{name}": OPEN,
    "GET /join": OPEN,
    "POST /api/sign-out": OPEN,
    "POST /api/sign-in": LISTED,
    "GET /": LISTED,
    "GET /runs/{run}": LISTED,
    "GET /api/runs": LISTED,
    "GET /api/runs/{run}/gate": LISTED,
    "GET /api/runs/{run}/report": LISTED,
    "GET /compare": ENGINEERS,
    "GET /api/compare": ENGINEERS,
    "GET /review/{id}": REVIEWERS,
    "POST /api/sittings": REVIEWERS,
    "GET /api/sittings/{id}": OWN_SITTING,
    "GET /api/sittings/{id}/items/{index:int}": OWN_SITTING,
    "POST /api/sittings/{id}/items/{index:int}/verdict": OWN_SITTING,
    "GET /test": (401, 403, 403, 200, 403, 403, 403, 200),
    "GET /api/tests": (401, 403, 403, 200, 403, 403, 403, 200),
    "POST /api/tests": (401, 403, 403, 400, 403, 403, 403, 400),
    "GET /api/tests/{id}": (401, 403, 403, 404, 403, 403, 403, 404),
    "POST /api/tests/{id}/cancel": (401, 403, 403, 404, 403, 403, 403, 404),
}
"""The status that each of `PEOPLE` gets on each route. A new route must be added here and in `ROUTE_ACCESS`."""
BIRCH = {"zqbirch", "zqidbirch", "zqinputbirch", "zqanswerbirch"}
CEDAR = {"zqcedar", "zqidcedar", "zqinputcedar", "zqanswercedar"}


@pytest.fixture
def team(project, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    define_suite(project)
    make_run(project)
    with team_server(project) as server:
        yield server


def read_all(client, run="v1", query=""):
    """The canaries in everything that this client can read about a run."""
    paths = ["/", "/api/runs", f"/runs/{run}{query}", f"/api/runs/{run}/gate{query}", f"/api/runs/{run}/report{query}"]
    return canaries("".join(client.get(path).raise_for_status().text for path in paths))


def test_every_route_against_every_role(team):
    app_routes = {f"{method} {route.path}" for route in team.guard.app.routes for method in route.methods - {"HEAD"}}
    assert app_routes == STATUSES.keys() == ROUTE_ACCESS.keys()

    make_run(team.project, "v2")
    define_suite(team.project, reviewers=RULES["reviewers"] | {"leaver": "legal"})
    clients = dict(zip(PEOPLE, [team.client(), *team.sign_in(*PEOPLE[1:])], strict=True))
    define_suite(team.project)
    sitting_id = start_sitting(clients["lawyer-1"]).rpartition("/")[2]
    statuses = {}
    seen = {person: set() for person in PEOPLE}
    for route in STATUSES:
        method, path = route.replace(":int", "").split()
        path = path.format(name="base.css", run="v1", id=sitting_id, index=0)
        query = {"baseline": "v1", "candidate": "v2"} if "compare" in path else None
        body = {"verdict": "pass", "reason": "Read it."} if path.endswith("verdict") else {"run": "v1"}
        replies = [client.request(method, path, params=query, json=body) for client in clients.values()]
        statuses[route] = tuple(reply.status_code for reply in replies)
        for person, reply in zip(PEOPLE, replies, strict=True):
            assert "frame-ancestors 'none'" in reply.headers["content-security-policy"]
            seen[person] |= canaries(reply.text)
    assert statuses == STATUSES
    assert [seen[person] for person in ("nobody", "leaver", "director", "chair")] == [set()] * 4
    assert (seen["customer"], seen["seller"], seen["developer"]) == (BIRCH, CEDAR, BIRCH | CEDAR)
    assert [record["reviewer"] for record in records(team.project)] == ["lawyer-1"]


def test_a_route_without_a_decision_is_refused_to_everyone(team):
    team.guard.app.routes.append(Route("/new", lambda _: Response("zqsecret")))
    (developer,) = team.sign_in("developer")
    assert [client.get("/new").status_code for client in (team.client(), developer)] == [401, 403]
    assert [client.get("/nowhere").status_code for client in (team.client(), developer)] == [401, 404]


def test_members_get_the_report_of_their_audience(team):
    people = {"director": ["--audience", "aggregate"], "customer": ["--audience", "tenant:zqbirch"], "developer": []}
    for client, options in zip(team.sign_in(*people), people.values(), strict=True):
        team.project.cli("report", "v1", "--at", "2030-01-01", "-o", "../report.json", *options)
        written = json.loads((team.project.root / "../report.json").read_bytes())
        assert client.get("/api/runs/v1/report?at=2030-01-01").json() == written


def test_review_is_blind_until_an_item_is_closed(team):
    project = team.project
    conflicted = {"roles": "legal", "conflicts": {"tenant": "zqcedar"}}
    define_suite(project, reviewers=RULES["reviewers"] | {"lawyer-3": conflicted})
    first, second, third, chair = team.sign_in("lawyer-1", "lawyer-2", "lawyer-3", "chair")

    give_all(first, "fail", "zqfirst")
    assert read_all(second) == read_all(chair) == set()
    assert "zqfirst" not in second.get(f"{start_sitting(second)}/items/0").text
    assert second.post("/api/sittings", json={"run": "v1", "adjudicate": True}).status_code == 400

    give_all(second, "pass", "zqsecond")
    assert read_all(first) == set() and "Rule on 2 disputes" in chair.get("/").text
    give_all(chair, "fail", "zqruling", cause="rubric")
    project.run("old", {"zqidbirch": "zqbaseline.", "zqidcedar": "zqbaseline."})
    reasons = {"zqfirst", "zqsecond", "zqruling"}
    assert read_all(second, query="?baseline=old") == BIRCH | CEDAR | reasons
    assert read_all(third) == BIRCH | reasons


def test_a_reviewer_is_offered_the_candidate_before_a_newer_run(team):
    team.project.write("runs/release.yaml", {"s": {"candidate": "v1"}})
    team.project.run("v2", {"zqidbirch": "Other.", "zqidcedar": "Other."})
    (lawyer,) = team.sign_in("lawyer-1")
    candidate, newer = (run["name"] for run in lawyer.get("/api/runs").json()["runs"])
    assert f'data-review="{candidate}">Start the review' in lawyer.get("/").text
    give_all(lawyer, "pass", "Read it.")
    assert f'data-review="{newer}">Start the review' in lawyer.get("/").text
    define_suite(team.project, reviewers=RULES["reviewers"] | {"lawyer-1": {"roles": "legal", "away": {}}})
    assert "listed as away" in lawyer.get("/").text


def test_a_reviewer_learns_the_name_of_no_run(team):
    project = team.project
    project.run("zqrunold", {"zqidbirch": "Old.", "zqidcedar": "Old."})
    make_run(project, "zqrunnew")
    project.write("runs/release.yaml", {"s": {"candidate": "zqrunnew", "baseline": "zqrunold"}})
    first, second, developer = team.sign_in("lawyer-1", "lawyer-2", "developer")
    for lawyer in (first, second):
        give_all(lawyer, "fail", "It promises.")
    *_, old, new = (run["name"] for run in first.get("/api/runs").json()["runs"])
    assert read_all(first, new, f"?baseline={old}") == read_all(first, new) == BIRCH | CEDAR
    assert first.get(start_sitting(first, old)).json()["left"] == 2
    assert {"zqrunold", "zqrunnew"} < read_all(developer, "zqrunnew")


def test_identity_never_comes_from_the_form(team):
    (lawyer,) = team.sign_in("lawyer-1")
    assert lawyer.post("/api/sittings", json={"run": "v1", "reviewer": "lawyer-2"}).status_code == 403
    sitting = start_sitting(lawyer, reviewer="LAWYER-1")
    verdict = {"verdict": "pass", "reason": "Read it.", "reviewer": "lawyer-2"}
    assert lawyer.post(f"{sitting}/items/0/verdict", json=verdict).status_code == 400
    assert records(team.project) == []


def test_an_open_sitting_shows_nothing_once_its_reviewer_has_left_the_suite(team):
    (lawyer,) = team.sign_in("lawyer-1")
    sitting = start_sitting(lawyer)
    team.project.write("rulesets/other.yaml", {"reviewers": {"lawyer-1": "legal"}})
    define_suite(team.project, reviewers={"seller": "sales"})
    assert [lawyer.get(path).status_code for path in (sitting, f"{sitting}/items/0")] == [404, 404]


def test_a_ruleset_opens_only_its_own_suite(team):
    project = team.project
    project.write("cases/other.jsonl", [{"id": "zqother", "input": "zqother"}])
    project.write("rulesets/other.yaml", {"team": {"members": {"director": "engineer", "lawyer-1": "management"}}})
    outputs = project.write("../other.jsonl", [{"case": "zqother", "output": "zqother"}])
    project.json("run", "other", "--name", "other-1", "--outputs", outputs)
    developer, director, lawyer = team.sign_in("developer", "director", "lawyer-1")

    assert [run["name"] for run in developer.get("/api/runs").json()["runs"]] == ["v1"]
    hidden, missing = (developer.get(f"/api/runs/{name}/report") for name in ("other-1", "other-2"))
    assert (hidden.status_code, hidden.text) == (404, missing.text)
    assert developer.get("/api/runs/v1/gate?baseline=other-1").status_code == 404
    assert director.get("/api/runs/other-1/gate?baseline=v1").status_code == 400
    assert director.get("/api/compare?baseline=v1&candidate=other-1").status_code == 403
    assert lawyer.post("/api/sittings", json={"run": "other-1"}).status_code == 403


def test_a_tenant_sees_no_run_that_is_named_after_a_form_or_an_alias_of_another(team):
    define_suite(team.project, tenants={"zqcedar": {"aliases": "Swingline"}})
    for name in ("zqcedarcorp", "swingline-fix", "v2"):
        make_run(team.project, name)
    team.project.cli("release", "v2", "--baseline", "v1")
    (customer,) = team.sign_in("customer")
    assert [run["name"] for run in customer.get("/api/runs").json()["runs"]] == ["v1", "v2"]
    assert customer.get("/runs/v2").text == customer.get("/runs/v2?baseline=v1").text


def test_a_tenant_learns_of_no_other_from_a_run_or_an_error(team):
    project = team.project
    make_run(project, "fix-for-zqcedar")
    project.run("partial", {"zqidcedar": "Fine."}, "--case", "zqidcedar")
    customer, director, lawyer = team.sign_in("customer", "director", "lawyer-1")
    assert [run["name"] for run in customer.get("/api/runs").json()["runs"]] == ["v1"]
    assert customer.get("/runs/partial").status_code == 404

    project.write("runs/release.yaml", "zqcedar: [")
    for client in (customer, director, lawyer):
        reply = client.get("/api/runs/v1/gate")
        assert (reply.status_code, "release.yaml" in reply.text) == (422, False)
    assert canaries(customer.get("/").raise_for_status().text) == {"zqbirch"}
    (project.root / "runs/release.yaml").unlink()

    project.write("runs/partial/outputs.jsonl", "zqdamage")
    assert "cannot be opened" in lawyer.get("/").text
    reply = lawyer.post("/api/sittings", json={"run": "partial"})
    assert (reply.status_code, "partial" in reply.text) == (422, False)
    for client in (director, lawyer):
        reply = client.get("/api/runs/partial/report")
        assert (reply.json()["verdict"], canaries(reply.text)) == ("BLOCKED", set())

    project.write("rulesets/s.yaml", "zqcedar: [")
    reply = customer.get("/")
    assert (reply.status_code, canaries(reply.text)) == (403, set())


def test_twenty_reviewers_at_once_lose_and_double_no_record(team):
    people = [f"lawyer-{number}" for number in range(20)]
    define_suite(team.project, reviewers=dict.fromkeys(people, "legal"), review={"raters": 20}, team={})
    together = Barrier(len(people), timeout=120)

    def review(person, client):
        together.wait()
        start_sitting(client)  # A tab that is left open. The team has more sittings than one person may keep.
        sitting = start_sitting(client)
        together.wait()
        for index in (0, 0, 1):  # The first is sent again, as after a lost reply.
            verdict = {"verdict": "pass", "reason": f"Read by {person}."}
            client.post(f"{sitting}/items/{index}/verdict", json=verdict).raise_for_status()

    with ThreadPoolExecutor(len(people)) as pool:
        list(pool.map(review, people, team.sign_in(*people)))
    stored = sorted((record["reviewer"], record["case"], record["reason"]) for record in records(team.project))
    assert stored == sorted((p, case, f"Read by {p}.") for p in people for case in ("zqidbirch", "zqidcedar"))
    assert team.project.json("review", "queue", "v1")["items"] == []


def test_the_server_signs_for_those_who_list_its_key(team, tmp_path, monkeypatch):
    public = {}
    for name in ("server", "own"):
        subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", tmp_path / name], check=True)
        public[name] = (tmp_path / f"{name}.pub").read_text().strip()
    reviewers = {name: {"roles": "legal", "keys": key} for name, key in public.items()}
    define_suite(team.project, reviewers=reviewers, review={}, team={})
    monkeypatch.setenv("EVALGATE_SIGNING_KEY", str(tmp_path / "server"))
    monkeypatch.setattr("uvicorn.Server.run", lambda *_: None)
    assert "Warning: own cannot review here" in team.project.cli("serve", "--team", "--port", 0).text

    with_server_key, with_own_key = team.sign_in("server", "own")
    assert with_own_key.post("/api/sittings", json={"run": "v1"}).status_code == 400
    give_all(with_server_key, "pass", "Read it.")
    assert [record["kind"] for record in records(team.project)].count("signature") == 2
    assert team.project.json("review", "queue", "v1")["items"] == []
