"""Reading `samples`, `tests` and `groups`."""

from pathlib import Path
from typing import NamedTuple, get_args

from judge.files.yaml_fields import Field
from judge.formats.native import keys
from judge.formats.native.folder import ProblemFolder
from judge.formats.native.naming import Namer, read_name
from judge.model.problem import (
    BoundaryTests,
    GeneratedTests,
    Group,
    RandomTests,
    Scoring,
    TestSource,
    WrittenTest,
)

_EXAMPLE = "{input: 1 2, output: 3}"
_ADVICE = dict.fromkeys(("answer", "expected"), "the expected output is called 'output'")


class _Entry(NamedTuple):
    field: Field
    kind: str
    sample: bool

    @property
    def naming_order(self) -> int:
        if self.field["name"]:
            return 0
        return 3 if self.kind == "boundaries" else 1 if self.sample else 2


class TestLists:
    """Reads one problem's tests, and keeps count of them."""

    def __init__(self, top: Field, folder: ProblemFolder) -> None:
        self._top = top
        self._folder = folder
        self._total = 0

    def ungrouped(self) -> tuple[tuple[WrittenTest, ...], tuple[TestSource, ...]]:
        """The samples and the tests, whose names must differ from each other."""
        entries = _entries(self._top["samples"], sample=True) + _entries(self._top["tests"])
        found = self._read(entries, Namer())
        return (
            tuple(test for entry, test in found if entry.sample and isinstance(test, WrittenTest)),
            tuple(test for entry, test in found if not entry.sample),
        )

    def groups(self) -> tuple[Group, ...]:
        groups: dict[str, Group] = {}
        for field in self._top["groups"].items():
            before = len(field.mistakes)
            field.mapping(keys.GROUP)
            name = read_name(field.require("name", "small"))
            points = field.require("points", "30").number(low=0, high=1_000_000)
            scoring: Scoring = field["scoring"].choice(get_args(Scoring), "each")
            entries = _entries(field.require("tests", f"[{_EXAMPLE}]"))
            tests = tuple(test for _, test in self._read(entries, Namer(name)))
            if not (name and tests) and len(field.mistakes) == before:
                field.complain("a group needs a name and at least one test; add them")
            if name and name.casefold() in groups:
                field["name"].complain(f"another group is already named '{name}'; rename one")
            groups[name.casefold()] = Group(name, points, tests, scoring)
        return tuple(groups.values())

    def _read(self, entries: list[_Entry], namer: Namer) -> list[tuple[_Entry, TestSource]]:
        found = {}
        for entry in sorted(entries, key=lambda entry: entry.naming_order):
            found[entry] = self._sources(entry, namer) if self._total <= keys.MOST_TESTS else []
        return [(entry, test) for entry in entries for test in found[entry]]

    def _sources(self, entry: _Entry, namer: Namer) -> list[TestSource]:
        if entry.kind == "input":
            return self._written(entry, namer)
        if entry.kind == "files":
            return self._files(entry, namer)
        if entry.kind == "generator":
            return self._generated(entry.field, namer)
        return self._derived(entry.field, entry.kind, namer)

    def _written(self, entry: _Entry, namer: Namer) -> list[TestSource]:
        field = entry.field
        data, answer = self._data(field["input"]), self._data(field["output"])
        if not field.mentions("output"):
            self._need_reference(field, "this test has no answer; add 'output', or")
        if chosen := read_name(field["name"]):
            (name,) = namer.chosen([chosen], field["name"])
        elif isinstance(data, Path) and not entry.sample:
            name = namer.like(data.stem)
        else:
            name = namer.numbered("sample" if entry.sample else "test")
        self._count(field, 1)
        return [] if data is None else [WrittenTest(name, data, answer, field.line)]

    def _data(self, field: Field) -> bytes | Path | None:
        if field.is_mapping:
            return self._folder.file(field.mapping(keys.FILE).require("file", "data/1.in"))
        text = field.verbatim()
        if text is None:
            return None
        return (text if text.endswith("\n") or not text else text + "\n").encode()

    def _files(self, entry: _Entry, namer: Namer) -> list[TestSource]:
        field = entry.field["files"]
        tests: list[TestSource] = []
        unanswered = []
        for path in self._folder.inputs(field):
            name = namer.numbered("sample") if entry.sample else namer.like(path.stem)
            answer = self._folder.answer_beside(path, field)
            tests.append(WrittenTest(name, path, answer, field.line))
            if answer is None:
                unanswered.append(self._folder.shown(path))
        if unanswered:
            more = f" and {len(unanswered) - 1} more" if unanswered[1:] else ""
            self._need_reference(
                field, f"no answer for {unanswered[0]}{more}; put a .out or .ans beside each, or"
            )
        self._count(field, len(tests))
        return tests

    def _generated(self, field: Field, namer: Namer) -> list[TestSource]:
        self._need_reference(field, "generated tests have no answers;")
        generator = self._folder.program(field["generator"])
        args = tuple(field["args"].arguments())
        count = field["count"].integer(1, low=1, high=keys.MOST_TESTS)
        if generator is None:
            return []
        path = generator.path
        identity = ["generator", self._folder.shown(path) if path else generator.code or "", *args]
        stem = path.stem if path else "generated"
        names, seeds = self._series(field, namer, stem, identity, count)
        return [GeneratedTests(names, seeds, generator, args, field.line)]

    def _derived(self, field: Field, kind: str, namer: Namer) -> list[TestSource]:
        value = field[kind]
        count = value.integer(low=0, high=keys.MOST_TESTS) if kind == "random" else value.boolean()
        if not count:
            return []
        if not self._top.mentions("input"):
            value.complain(f"'{kind}' draws on the input description; add 'input' at the top level")
        self._need_reference(field, f"tests from '{kind}' have no answers;")
        if kind == "boundaries":
            return [BoundaryTests(namer.series("boundary"), field.line)]
        return [RandomTests(*self._series(field, namer, "random", ["random"], count), field.line)]

    def _series(
        self, field: Field, namer: Namer, stem: str, identity: list[str], count: int
    ) -> tuple[tuple[str, ...], tuple[int, ...]]:
        """Names and seeds. A `seed`, or else a `name`, takes the place of the identity."""
        self._count(field, count)
        if chosen := read_name(field["name"]):
            names = namer.chosen([f"{chosen}-{n + 1}" for n in range(count)], field["name"])
            identity = ["name", chosen]
        else:
            names = tuple(namer.numbered(stem) for _ in range(count))
        if field["seed"]:
            identity = ["seed", str(field["seed"].integer())]
        return names, namer.seeds(identity, count)

    def _need_reference(self, field: Field, lack: str) -> None:
        if not (self._top.mentions("reference") or self._top.mentions("interactor")):
            field.complain(f"{lack} name a 'reference' solution at the top level")

    def _count(self, field: Field, count: int) -> None:
        self._total += count
        if self._total > keys.MOST_TESTS:
            field.complain(f"this takes the problem past {keys.MOST_TESTS:,} tests; use fewer")


def _entries(tests: Field, sample: bool = False) -> list[_Entry]:
    kinds = ((field, _kind(field, sample)) for field in tests.items())
    return [_Entry(field, kind, sample) for field, kind in kinds if kind]


def _kind(field: Field, sample: bool) -> str | None:
    if not field.is_mapping:
        field.complain(f"each item of {field.label} must be a mapping, like {_EXAMPLE}")
        return None
    allowed = keys.SAMPLE_KINDS if sample else tuple(keys.TEST_KINDS)
    kinds = [kind for kind in keys.TEST_KINDS if field[kind]]
    if len(kinds) > 1:
        field.complain(
            f"'{kinds[0]}' and '{kinds[1]}' are different kinds of test; give each its own '- '"
        )
    elif kinds and kinds[0] not in allowed:
        field.complain(f"a sample is written out or read from files; move '{kinds[0]}' to 'tests'")
    elif kinds:
        field.mapping(keys.TEST_KINDS[kinds[0]], _ADVICE)
        return kinds[0]
    else:
        before = len(field.mistakes)
        field.mapping(dict.fromkeys(k for kind in allowed for k in keys.TEST_KINDS[kind]), _ADVICE)
        field["input"].verbatim()  # all of it may have been read as a comment
        if len(field.mistakes) == before:
            field.complain(
                f'this test needs one of: {", ".join(allowed)}; an empty input is input: ""'
            )
    return None
