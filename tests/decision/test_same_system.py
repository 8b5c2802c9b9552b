"""Which runs are of the same system."""

from evalgate.decision.same_system import describe_system, is_same_system
from evalgate.model.run import Origin
from tables import table


def origin(adapter, command, kind="live", **keys):
    return Origin(kind=kind, adapter=adapter, command=command, **keys)


CHAT = origin("model", "https://one.example/v1", model="small", file="system.yaml", definition="sha256:" + "0" * 64)
ENDPOINT = origin("http", "${URL}/chat at https://pr-1.example", file="system.yaml")
COMMAND = origin("command", "python bot.py")
IMPORTED = origin("outputs", "monday.jsonl", "captured")


@table(
    "old, edit, same",
    {
        "another prompt": (CHAT, {"definition": "sha256:" + "1" * 64}, True),
        "another model": (CHAT, {"model": "large"}, True),
        "another vendor's model": (CHAT, {"model": "large", "command": "https://two.example/v1"}, True),
        "the same model elsewhere": (CHAT, {"command": "http://localhost:9/v1"}, False),
        "another system file": (CHAT, {"file": "systems/easy.yaml"}, False),
        "a run that recorded no file": (CHAT, {"file": None}, True),
        "a variable leads to a preview": (ENDPOINT, {"command": "${URL}/chat at https://pr-2.example"}, True),
        "another path": (ENDPOINT, {"command": "${URL}/stub at https://pr-1.example"}, False),
        "another Python": (COMMAND, {"command": "/opt/env/bin/python3.12  ./bot.py"}, True),
        "another script": (COMMAND, {"command": "python stub.py"}, False),
        "another argument": (COMMAND, {"command": "python bot.py --canned"}, False),
        "an open quote": (COMMAND, {"command": "python 'bot.py"}, False),
        "a function in place of a command": (COMMAND, {"adapter": "python"}, False),
        "a run that is marked synthetic": (COMMAND, {"kind": "synthetic"}, False),
        "another file of outputs": (IMPORTED, {"command": "tuesday.jsonl"}, True),
        "made-up outputs": (IMPORTED, {"kind": "synthetic"}, False),
    },
)
def test_a_system_is_known_by_how_it_is_reached(old, edit, same):
    new = old.model_copy(update=edit)
    assert is_same_system(old, new) == same
    assert same or edit == {"adapter": "python"} or describe_system(old) != describe_system(new)
