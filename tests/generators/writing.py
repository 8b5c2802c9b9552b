"""Records as the bytes of a file."""

import io
import json

from ruamel.yaml import YAML


def jsonl(rows):
    return "".join(f"{json.dumps(row, ensure_ascii=False, separators=(',', ':'))}\n" for row in rows).encode()


def yaml(comment, content):
    writer, stream = YAML(typ="safe", pure=True), io.StringIO()
    writer.width, writer.sort_base_mapping_type_on_output = 116, False
    writer.indent(mapping=2, sequence=4, offset=2)
    writer.dump(json.loads(json.dumps(content)), stream)  # The copy shares no list, so no anchor is written.
    return "".join(f"{line.rstrip()}\n" for line in [f"# {comment}", *stream.getvalue().splitlines()]).encode()
