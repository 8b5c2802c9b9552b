"""The file of cases that an import writes. Its first line holds a hash of the rest, which shows any later edit."""

import io
import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.representer import SafeRepresenter

from evalgate.model import canonical, limits
from evalgate.model.case import Case
from evalgate.store.formats.text_file import read_text

_BARE = re.compile(r"[^\W\d_][\w .?/-]*(?<! )")


class _Representer(SafeRepresenter):
    def text(self, value: str) -> Any:
        """Quotes all but simple words, so that no text is read back as another."""
        style = None if _BARE.fullmatch(value) else "'" if value.isprintable() else '"'
        return self.represent_scalar("tag:yaml.org,2002:str", value, style=style)


_Representer.add_representer(str, _Representer.text)


def render(cases: Mapping[str, bytes]) -> tuple[str, bytes]:
    """A suffix and the content: YAML, or JSONL where that would be slow to read."""
    if sum(map(len, cases.values())) > limits.FILE_SIZE // 8:
        return ".jsonl", b"".join(cases.values())
    yaml, text = YAML(typ="safe", pure=True), io.StringIO()
    yaml.Representer, yaml.default_flow_style, yaml.width = _Representer, False, limits.LINE_SIZE
    yaml.representer.sort_base_mapping_type_on_output = False
    records = map(json.loads, cases.values())
    yaml.dump({"cases": [{key: case[key] for key in Case.model_fields if key in case} for case in records]}, text)
    return ".yaml", f"{_first_line(text.getvalue())}\n{text.getvalue()}".encode()


def is_untouched(path: Path) -> bool:
    if path.suffix != ".yaml":
        return False
    first, _, rest = read_text(path).partition("\n")
    return first == _first_line(rest)


def _first_line(rest: str) -> str:
    return f"# Imported. Once you edit this file, no import changes it. {canonical.digest(rest.encode())[:23]}"
