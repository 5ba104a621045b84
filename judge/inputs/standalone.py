"""A validator that needs no classjudge, made of the modules that validate here.

Those modules must therefore keep to the standard library and to Python 3.9.
"""

from __future__ import annotations

from importlib.resources import files
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from judge.inputs.rules import Step

_PORTABLE = ("functions", "expressions", "rules", "graph_checks", "reading")
_MAIN = '''\
"""Reads an input on stdin. Exits 42 if it is valid, and 43 with the reason if not."""

import sys

from input_expressions import Expression
from input_reading import validate
from input_rules import Graph, Line, Repeat, Total, Value

STEPS = {steps}

violation = validate(STEPS, sys.stdin.buffer.read())
if violation:
    print(violation, file=sys.stderr)
sys.exit(43 if violation else 42)
'''


def validator_files(steps: tuple[Step, ...]) -> dict[str, str]:
    found = {"main.py": _MAIN.format(steps=ascii(steps))}
    for name in _PORTABLE:
        source = files("judge.inputs").joinpath(f"{name}.py").read_text(encoding="utf-8")
        found[f"input_{name}.py"] = source.replace("from judge.inputs.", "from input_")
    return found
