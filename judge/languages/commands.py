"""Filling in the {placeholders} of the language table."""

import os
import re
from collections.abc import Mapping, Sequence

from judge.languages.toolchain import Toolchain
from judge.model.language import Language
from judge.model.limits import MB

_PLACEHOLDER = re.compile(r"\{(\w+)\}")
_RUNTIME_MB = 44  # what a virtual machine needs beside its heap

Values = Mapping[str, str | Sequence[str]]


def placeholders(toolchain: Toolchain, memory: int) -> dict[str, str]:
    limit = max(memory // MB, 16)
    heap = min(max(limit - _RUNTIME_MB, limit // 2), 16384)
    return {
        "tool": toolchain.tool,
        "bin": os.path.dirname(toolchain.tool),
        "home": toolchain.home,
        "memory_mb": str(limit),
        "heap_mb": str(heap),
        # To start with, so that garbage is collected before it takes the room that a stack needs.
        "half_heap_mb": str(heap // 2),
        # Small under a tight limit, since one large array must fit in the rest of the heap.
        "young_mb": str(min(max((limit - 224) // 4, min(8, limit // 8)), 256)),
        "stack_kb": str(min(limit, 1024) * 1024),
    }


def expand(template: Sequence[str], values: Values) -> tuple[str, ...]:
    """An argument that is just a list's placeholder becomes the list's items."""
    arguments: list[str] = []
    for argument in template:
        whole = _PLACEHOLDER.fullmatch(argument)
        items = values.get(whole[1], "") if whole else ""
        arguments += [_fill(argument, values)] if isinstance(items, str) else items
    return tuple(arguments)


def environment(language: Language, values: Values) -> dict[str, str]:
    search_path = os.pathsep.join((str(values["bin"]), os.defpath))
    filled = {name: _fill(value, values) for name, value in language.environment.items()}
    return {"PATH": search_path} | filled


def _fill(text: str, values: Values) -> str:
    return _PLACEHOLDER.sub(lambda match: str(values.get(match[1], match[0])), text)
