"""A problem as its files describe it, whatever their format. Nothing has been run yet."""

from pathlib import Path
from typing import Literal

from msgspec import Struct

from judge.model.limits import Limits
from judge.model.nodes import Node
from judge.model.text import Text
from judge.model.verdict import Verdict

Scoring = Literal["each", "all"]
Protocol = Literal["plain", "kattis", "testlib"]


class Program(Struct, frozen=True):
    """One of the problem's own programs: a file or folder, or code written in the YAML."""

    name: str  # as the setter wrote it, for messages
    path: Path | None = None
    code: str | None = None
    language: str | None = None


class Comparison(Struct, frozen=True, tag=True):
    """A built-in checker."""

    kind: Literal["lines", "tokens", "exact", "unordered", "float"] = "lines"
    tolerance: float = 0.0


class CheckerProgram(Struct, frozen=True):
    program: Program
    protocol: Protocol = "plain"


class WrittenTest(Struct, frozen=True):
    """A test given as text or as files. With no answer, the reference supplies it."""

    name: str
    input: bytes | Path
    answer: bytes | Path | None = None
    line: int = 0  # where the problem's file declares it


class GeneratedTests(Struct, frozen=True):
    """Tests printed by a generator program, one for each seed."""

    names: tuple[str, ...]
    seeds: tuple[int, ...]
    generator: Program
    args: tuple[str, ...] = ()
    line: int = 0


class RandomTests(Struct, frozen=True):
    """Tests drawn from the input description, one for each seed."""

    names: tuple[str, ...]
    seeds: tuple[int, ...]
    line: int = 0


class BoundaryTests(Struct, frozen=True):
    """The corners of the input description, named ``<prefix>-1`` and so on."""

    prefix: str
    line: int = 0


TestSource = WrittenTest | GeneratedTests | RandomTests | BoundaryTests


class Group(Struct, frozen=True):
    """A subtask. Its tests' names start with ``<name>/``."""

    name: str
    points: float
    tests: tuple[TestSource, ...]
    scoring: Scoring = "each"


class Solution(Struct, frozen=True):
    """A program that `judge verify` holds to a verdict."""

    program: Program
    expect: Verdict = Verdict.AC


class Problem(Struct, frozen=True, kw_only=True):
    id: str
    folder: Path
    file: Path | None = None  # the problem.yaml, where it is one of ours
    title: Text
    aliases: tuple[str, ...] = ()
    statement: Text = Text()  # Markdown
    source: str = ""  # credit for where the problem comes from
    limits: Limits = Limits()
    languages: tuple[str, ...] = ()  # empty allows every language
    checker: Comparison | CheckerProgram = Comparison()
    input: Node | None = None  # the input description, which judge.inputs reads
    validator: Program | None = None  # reads an input on stdin, and exits 0 if it is valid
    reference: Program | None = None
    solutions: tuple[Solution, ...] = ()
    samples: tuple[WrittenTest, ...] = ()
    tests: tuple[TestSource, ...] = ()  # with the samples, these share 100 points...
    scoring: Scoring = "each"
    groups: tuple[Group, ...] = ()  # ...unless subtasks take their place
