"""An export before it is written: its files, and what the user should know about it."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml

from judge.model.errors import InputError
from judge.model.nodes import Node, Scalar, Sequence
from judge.model.problem import Problem
from judge.model.text import Text, printable

# Starts each YAML file and labels each ZIP, so that --force can tell an export from someone's work.
SIGNATURE = b"# Written by judge export.\n"


class Bundle:
    def __init__(self) -> None:
        self.files: dict[str, bytes | Path] = {}
        self.executables: set[str] = set()
        self.notes: list[Text] = []
        self.tests = 0

    def add(self, name: str, content: str | bytes | Path, executable: bool = False) -> None:
        assert name not in self.files, name
        self.files[name] = content.encode() if isinstance(content, str) else content
        if executable:
            self.executables.add(name)

    def add_yaml(self, name: str, data: Mapping[str, Any]) -> None:
        """Keys with no value are left out."""
        given = {key: value for key, value in data.items() if value or value == 0}
        text = yaml.dump(given, None, _Dumper, allow_unicode=True, sort_keys=False)
        self.add(name, SIGNATURE + text.encode())

    def note(self, en: str, ko: str) -> None:
        self.notes.append(Text(printable(en), printable(ko)))


def refusal(problem: Problem, reason: str) -> InputError:
    return InputError(printable(f"{problem.id} cannot be exported: {reason}"))


def number(value: float) -> int | float:
    """Without a needless ".0"."""
    return int(value) if value == int(value) else value


class _Dumper(yaml.SafeDumper):
    """Also writes our own YAML nodes as they were typed, less their comments."""

    def ignore_aliases(self, data: object) -> bool:
        return True

    def represent_data(self, data: Any) -> yaml.Node:
        if not isinstance(data, Node):
            return super().represent_data(data)
        if isinstance(data, Scalar):
            if data.quoted:
                return self.represent_scalar("tag:yaml.org,2002:str", data.text, '"')
            tag = self.resolve(yaml.ScalarNode, data.text, (True, False))  # type: ignore[no-untyped-call]
            return self.represent_scalar(tag, data.text)
        if isinstance(data, Sequence):
            return self.represent_list(data.items)
        return self.represent_mapping("tag:yaml.org,2002:map", data.entries)
