"""A suite with one judged criterion, and synthetic verdicts and labels for it."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

RUBRIC = "Every claim is in a source."


def rules(severity="major", judge=None, criterion=None, **keys):
    faithful = {"severity": severity, "grader": "judge", "rubric": RUBRIC} | (criterion or {})
    return {"criteria": {"faithful": faithful}, "judge": {"name": "j", "min_failures": 4} | (judge or {}), **keys}


def judge(project, run, verdicts):
    rows = [{"case": case, "criterion": "faithful", "verdict": verdict} for case, verdict in verdicts.items()]
    project.json("judge", run, "--import", project.write("../verdicts.jsonl", rows))


def label(project, run, labels, reviewer="expert"):
    said = {"criterion": "faithful", "reviewer": reviewer, "reason": "Synthetic."}
    rows = [said | {"case": case, "verdict": verdict} for case, verdict in labels.items()]
    project.json("review", "import", run, project.write("../labels.jsonl", rows))


def calibration(project, run="gold"):
    return project.json("calibrate", run)["criteria"]["faithful"]


def queue(project, run):
    return {item["case"]: item["reasons"] for item in project.json("review", "queue", run)["items"]}


def truth(failures=4, passes=4, prefix=""):
    return {f"{prefix}f{n}": "fail" for n in range(failures)} | {f"{prefix}p{n}": "pass" for n in range(passes)}


def answered(project, run, cases, ruleset):
    project.define(cases, ruleset)
    project.run(run, {case: f"Answer {case} of {run}." for case in cases})


def gold(project, ruleset, labels=None, verdicts=None):
    """By default the judge agrees with the experts on enough failures to qualify."""
    labels = labels or truth()
    answered(project, "gold", labels, ruleset)
    judge(project, "gold", verdicts or labels)
    label(project, "gold", labels)


class _Echo(BaseHTTPRequestHandler):
    def do_POST(self):
        asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        message = {"role": "assistant", "content": asked["messages"][-1]["content"]}
        body = json.dumps({"choices": [{"message": message, "finish_reason": "stop"}]}).encode()
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


def echoed(project, run, cases, ruleset, model):
    """A run that records its model. Each answer is its case's id, whatever the model."""
    project.define([{"id": case, "input": f"Answer {case}."} for case in cases], ruleset)
    with ThreadingHTTPServer(("127.0.0.1", 0), _Echo) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        system = {"model": model, "base_url": f"http://127.0.0.1:{server.server_port}/v1"}
        try:
            project.json("run", "s", "--name", run, "--system", project.write("../system.yaml", system))
        finally:
            server.shutdown()
