"""A problem as its files describe it, whatever their format. Nothing has been run yet."""

import math
from pathlib import Path
from typing import Literal

from msgspec import Struct

from judge.model.limits import Limits
from judge.model.nodes import Node
from judge.model.package import Expectation, ScoreGroup, TimeRule
from judge.model.text import Text
from judge.model.verdict import Verdict

Scoring = Literal["each", "all"]
Protocol = Literal["plain", "kattis", "testlib"]
Format = Literal["native", "folder", "kattis-legacy", "kattis"]


class Program(Struct, frozen=True):
    """One of the problem's own programs: a file or folder, or code written in the YAML."""

    name: str  # as the setter wrote it, for messages
    path: Path | None = None
    code: str | None = None
    language: str | None = None
    entry: str = ""  # the file or class to start from, where a folder leaves a choice
    alone: bool = False  # built like a submission, without the files beside it
    scripted: bool = False  # a folder with its own `build` or `run` script


class Comparison(Struct, frozen=True, tag=True):
    """A built-in checker."""

    kind: Literal["lines", "tokens", "exact", "unordered", "float", "kattis"] = "lines"
    tolerance: float = 0.0
    args: tuple[str, ...] = ()  # the flags of "kattis", which is that format's default validator


class CheckerProgram(Struct, frozen=True):
    """A checker or an interactor."""

    program: Program
    protocol: Protocol = "plain"
    args: tuple[str, ...] = ()
    max_score: float | None = None  # what its scores are out of, if not the protocol's usual
    passes: int = 1  # how many times it may have the submission run on one test
    needs: Limits | None = None  # the least that it must be given


class FileIO(Struct, frozen=True):
    """Files in the working folder that take the place of stdin and stdout. Empty keeps those."""

    input: str = ""
    output: str = ""


class TestSetup(Struct, frozen=True):
    """What sets one test of a package apart from the rest."""

    args: tuple[str, ...] = ()  # for the submission
    checker_args: tuple[str, ...] | None = None  # in place of the checker's own
    validator_args: tuple[tuple[str, tuple[str, ...]], ...] = ()  # by name; "" is for every one
    max_score: float | None = None  # in place of the checker's own
    hint: str = ""


class WrittenTest(Struct, frozen=True):
    """A test given as text or as files. With no answer, the reference supplies it."""

    name: str
    input: bytes | Path
    answer: bytes | Path | None = None
    line: int = 0  # where the problem's file declares it
    setup: TestSetup = TestSetup()
    files: Path | None = None  # a folder of files for the submission's working folder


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
    conditions: tuple[Expectation, ...] | None = None  # a package's, in place of `expect`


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
    interactor: CheckerProgram | None = None
    io: FileIO = FileIO()
    format: Format = "native"
    notes: tuple[Text, ...] = ()  # shown with every grade
    unchecked: tuple[Text, ...] = ()  # parts left out that no grade depends on
    # The rest comes only from Kattis packages.
    time_rule: TimeRule | None = None  # while set, limits.time awaits grading.Workshop
    score_tree: ScoreGroup | None = None  # takes the place of `scoring`
    shown_samples: tuple[WrittenTest, ...] | None = None  # in the statement, if not `samples`
    input_validators: tuple[Program, ...] = ()  # each exits 42 on a valid input
    invalid_inputs: tuple[WrittenTest, ...] = ()  # some validator must refuse each
    included: tuple[tuple[str, Path], ...] = ()  # by language, or "default": a folder to add
    constants: tuple[tuple[str, str], ...] = ()  # for {{name}} in its programs
    largest_source: int | None = None  # bytes

    @property
    def is_package(self) -> bool:
        return self.format in ("kattis", "kattis-legacy")

    @property
    def is_unbounded(self) -> bool:
        """The top score awaits grading.Workshop."""
        return self.score_tree is not None and self.score_tree.max_score == math.inf

    @property
    def is_dialogue(self) -> bool:
        """A solution cannot be run without the program that judges it."""
        passes = self.checker.passes if isinstance(self.checker, CheckerProgram) else 1
        return self.interactor is not None or passes > 1
