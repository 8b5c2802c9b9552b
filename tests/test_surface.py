"""A command, a parameter or a key that is in surface.json can never be taken back."""

import re

import surface


def test_the_commands_are_exactly_those_that_are_pinned():
    assert surface.commands() == {place: words for place, words in surface.pinned().items() if "→" not in place}


def test_no_key_of_any_json_is_lost_or_changes_its_type(project):
    found = surface.shapes(project)
    pins = {place: words for place, words in surface.pinned().items() if "→" in place}
    assert pins and {place: words & found.get(place, set()) for place, words in pins.items()} == pins


def test_the_help_lists_every_command(project):
    listed = set(re.findall(r"(?m)^  ([a-z]+)  ", project.cli("--help").out))
    assert listed == {path.split()[1] for path in surface.commands() if " " in path}
