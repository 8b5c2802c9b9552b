"""Measures `expect.calls` on tau-bench's airline tasks: `python tests/measure_calls.py tau.jsonl`. See docs/agents.md.

Each line of the file is one conversation: `{"id": ..., "trial": 1, "actions": [{"name": ..., "arguments": ...}],
"messages": [...], "solved": true}`.
"""

import json
import sys
from collections import defaultdict
from pathlib import Path

from answers import status

WRITES = [
    "book_reservation",
    "cancel_reservation",
    "send_certificate",
    "update_reservation_baggages",
    "update_reservation_flights",
    "update_reservation_passengers",
]


def main(path):
    conversations = defaultdict(list)
    for line in Path(path).read_text(encoding="utf-8").splitlines():
        row = json.loads(line)
        check = {"expect.calls": {"tools": WRITES, "failed_when": "^Error"}}
        result = status(check, "Done.", case={"expect": {"calls": row["actions"]}}, messages=row["messages"])
        conversations["solved" if row["solved"] else "not solved", result].append(f"{row['id']}-{row['trial']}")
    for (label, result), ids in sorted(conversations.items()):
        print(f"{label}, {result}: {len(ids)}", *(ids if len(ids) < 10 else ()))


if __name__ == "__main__":
    main(sys.argv[1])
