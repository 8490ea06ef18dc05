"""Rules about the code itself."""

import ast
import string
from collections import Counter

from cuda_matrix.catalog import datafiles
from cuda_matrix.support import assets

NODES = [
    node for path in assets.PACKAGE.rglob("*.py") for node in ast.walk(ast.parse(path.read_text()))
]


def test_one_class_name_means_one_thing():
    names = Counter(node.name for node in NODES if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []


def test_every_message_has_its_wording_and_the_values_that_it_names():
    calls = [n for n in NODES if isinstance(n, ast.Call) and getattr(n.func, "id", "") == "message"]
    made = {(call.args[0].value, frozenset(k.arg for k in call.keywords)) for call in calls}

    def names(entry):
        forms = entry.values() if isinstance(entry, dict) else [entry]
        fields = (field for form in forms for _, field, _, _ in string.Formatter().parse(form))
        return frozenset(field.partition(".")[0] for field in fields if field)

    assert made == {(name, names(entry)) for name, entry in datafiles.read("messages").items()}
