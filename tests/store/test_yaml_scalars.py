"""Unquoted scalars have the types of YAML 1.2. ruamel.yaml, which writes evalgate's YAML, is the oracle."""

from itertools import product

from ruamel.yaml import YAML

from evalgate.store.formats.yaml_file import read_yaml

PIECES = ["", "-", "+", "0", "7", "9", "_", ".", "e3", "E-2", "x", "o", "b1"]
WORDS = ["~", "null", "NULL", "nULL", "true", "False", "tRUE", "yes", "off", "1:30", ".inf", "-.INF", ".NaN", "inf"]


def read_by_ruamel(yaml, text):
    try:
        return yaml.load(f"key: {text}")["key"]
    except (ValueError, IndexError):  # Such as `0x_`, which has the form of a number and no digits.
        return text


def test_scalars_are_typed_as_ruamel_types_them(tmp_path):
    texts = sorted({*map("".join, product(PIECES, repeat=3)), *WORDS} - {"-"})
    path = tmp_path / "scalars.yaml"
    path.write_text("".join(f"- key: {text}\n" for text in texts))
    yaml = YAML(typ="safe", pure=True)
    for text, item in zip(texts, read_yaml(path, []).value, strict=True):
        assert repr(getattr(item["key"], "number", item["key"])) == repr(read_by_ruamel(yaml, text)), text
