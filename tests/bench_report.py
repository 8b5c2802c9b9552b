"""Times the HTML report of 10,000 copies of the support example's cases: `python tests/bench_report.py`."""

import json
import os
import statistics
from pathlib import Path
from tempfile import TemporaryDirectory

from browser import Tab, launched
from evalgate.shared.loading import load_suite
from evalgate.store.workspace import Workspace
from harness import ROOT, Project

CASES, REPEATS = 10_000, 5
PAINTED = "new Promise(done => requestAnimationFrame(() => setTimeout(() => done(performance.now() / 1000))))"
SEARCH = f"""async field => {{
    const start = await {PAINTED};
    field.value = "refund";
    field.dispatchEvent(new Event("input", {{bubbles: true}}));
    return await {PAINTED} - start;
}}"""


def written(folder):
    """Over half of the cases fail, and there is a baseline."""
    project = Project(Path(folder, "workspace"))
    project.cli("init", "--example", "support")
    cases = load_suite(Workspace(ROOT), "support").cases
    copies = {f"c{n}": list(cases)[n % len(cases)] for n in range(CASES)}
    project.write("cases/s.jsonl", [json.loads(cases[case]) | {"id": name} for name, case in copies.items()])
    project.write("rulesets/s.yaml", (ROOT / "rulesets/support.yaml").read_bytes())
    for run in ("v1", "v2"):
        lines = (ROOT / f"runs/support-{run}/outputs.jsonl").read_bytes().splitlines()
        outputs = {output["case"]: output for output in map(json.loads, lines)}
        project.run(run, [outputs[case] | {"case": name} for name, case in copies.items()])
    project.cli("report", "v2", "--baseline", "v1", "-o", report := Path(folder, "report.html"))
    return report


def timed(browser, report):
    """Seconds by the page's own clock until the list is painted, its CPU time until then, and the first search."""
    with browser.new_context() as context:
        tab = Tab(context)
        meter = context.new_cdp_session(tab.page)
        meter.send("Performance.enable")
        page = tab.open(report)
        opened = page.evaluate(PAINTED)
        (cpu,) = (m["value"] for m in meter.send("Performance.getMetrics")["metrics"] if m["name"] == "ProcessTime")
        assert page.inner_text("#matches").startswith(f"{CASES} cases")
        return opened, cpu, page.get_by_label("Search").evaluate(SEARCH)


def main():
    with TemporaryDirectory() as folder:
        report = written(folder)
        with launched() as browser:
            opens, cpus, searches = zip(*(timed(browser, report) for _ in range(REPEATS)), strict=True)
        print(
            f"{CASES} cases in {report.stat().st_size / 1e6:.1f} MB: opens in {statistics.median(opens):.2f} s "
            f"(at worst {max(opens):.2f} s, CPU {statistics.median(cpus):.2f} s), "
            f"first search {statistics.median(searches):.2f} s; "
            f"load {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores"
        )


if __name__ == "__main__":
    main()
