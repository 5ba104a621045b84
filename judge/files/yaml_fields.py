"""Typed values from a YAML document, with all its mistakes reported together.

    top = Field.root(read_yaml(path), str(path)).mapping(["jobs", "tags"])
    jobs = top["jobs"].integer(1, low=1)
    tags = [tag.text() for tag in top["tags"].items()]
    top.raise_mistakes()

A getter never raises. For an absent field it gives the default; for a wrong one it also
records a mistake. A key with nothing after it is absent.
"""

import re
import shlex
from collections.abc import Callable, Collection, Iterable
from decimal import Decimal
from typing import TypeVar

from judge.model.errors import FileMistakes, Mistake
from judge.model.nodes import Mapping, Node, Scalar, Sequence
from judge.model.text import printable

T = TypeVar("T")
Word = TypeVar("Word", bound=str)

_NUMBER = re.compile(r"[+-]?(\d+(_\d+)*(\.\d*)?|\.\d+)(e[+-]?\d{1,3})?", re.IGNORECASE)
_TRUTH = dict.fromkeys(("true", "yes", "on"), True) | dict.fromkeys(("false", "no", "off"), False)
# Set off by two blanks and made of words, it is surely a remark and not data.
_REMARK = re.compile(r"( *\t|  )\s*#+ .*[^\W\d_]{2}")
_HASH_IN_PROSE = re.compile(r" #[^\s#]")


class Field:
    """One place in a document. It is false if nothing is written there."""

    def __init__(
        self, node: Node | None, name: str, line: int, file: str, mistakes: list[Mistake]
    ) -> None:
        self.node = node
        self.name = name
        self.line = line
        self.file = file
        self.mistakes = mistakes  # shared by every field of the document
        self._misspelt: set[str] = set()

    @classmethod
    def root(cls, node: Node | None, file: str, name: str = "") -> "Field":
        return cls(node, name, node.line if node else 0, file, [])

    def __bool__(self) -> bool:
        if isinstance(self.node, Scalar):
            return bool(self.node.text or self.node.quoted)
        return self.node is not None

    @property
    def label(self) -> str:
        return f"'{self.name}'" if self.name else "the file"

    @property
    def is_mapping(self) -> bool:
        return isinstance(self.node, Mapping)

    @property
    def is_list(self) -> bool:
        return isinstance(self.node, Sequence)

    def complain(self, message: str) -> None:
        self.mistakes.append(Mistake(self.file, self.line, printable(message)))

    def raise_mistakes(self) -> None:
        """Raise FileMistakes if anything in the whole document was found wrong."""
        if self.mistakes:
            raise FileMistakes(self.mistakes)

    # Mappings and lists

    def __getitem__(self, key: str) -> "Field":
        for name, value in self.node.entries if isinstance(self.node, Mapping) else ():
            if name.text == key:
                return self._child(value, key, name.line)
        return self._child(None, key, self.line)

    def entries(self) -> list["Field"]:
        """The values of a mapping with any keys. Each one's `name` is its key."""
        if isinstance(self.node, Mapping):
            return [self._child(value, key.text, key.line) for key, value in self.node.entries]
        if self:
            self.complain(f"{self.label} must be a mapping; write lines of 'key: value'")
        return []

    def mapping(self, keys: Collection[str], advice: dict[str, str] | None = None) -> "Field":
        """Check that this has only known keys. `advice` answers wrong keys that are expected."""
        if self and not self.is_mapping:
            self.complain(
                f"{self.label} must be 'key: value' pairs, with a plain space after each colon, "
                f"from: {', '.join(keys)}"
            )
            self._misspelt.update(keys)
            return self
        for entry in self.entries():
            if entry.name in keys:
                continue
            if advice and entry.name in advice:
                entry.complain(f"unknown key '{entry.name}'; {advice[entry.name]}")
            else:
                self._misspelt.update(closest(entry.name, keys))
                entry.complain(f"unknown key {quote(entry.name)}; {suggest(entry.name, keys)}")
        return self

    def mentions(self, key: str) -> bool:
        """Whether the key is given, even misspelt, so that one slip is not reported twice."""
        return bool(self[key]) or key in self._misspelt

    def require(self, key: str, example: str) -> "Field":
        if not self.mentions(key):
            self[key].complain(f"'{key}' is missing; add it, like {key}: {example}")
        return self[key]

    def items(self) -> list["Field"]:
        """The items of a list, without empty ones."""
        if isinstance(self.node, Sequence):
            items = (self._child(item, self.name, item.line) for item in self.node.items)
            return [item for item in items if item]
        if self:
            self.complain(f"{self.label} must be a list; start each item with '- '")
        return []

    def one_or_more(self) -> list["Field"]:
        """Like `items`, but a lone value stands for a list of one."""
        return [self] if self and not self.is_list else self.items()

    def _child(self, node: Node | None, name: str, line: int) -> "Field":
        return Field(node, name, line, self.file, self.mistakes)

    # Scalars

    def text(self, default: str = "") -> str:
        """Names and prose, which lose nothing by folding."""
        scalar = self._scalar()
        if scalar is None:
            return default
        if scalar.text:
            self._report_cut(filter(_HASH_IN_PROSE.match, scalar.comments))
        return scalar.text if self else default

    def verbatim(self) -> str | None:
        """Text in which every character and line break counts, such as a test or code."""
        scalar = self._scalar()
        if scalar is None:
            return None
        self._report_cut(comment for comment in scalar.comments if not _REMARK.match(comment))
        if scalar.folded:
            self.complain(
                f"YAML joins the lines of {self.label} into one; to keep them apart, "
                f"write '{self.name}: |' and put the lines below it, indented"
            )
        return scalar.text if self else None

    def parsed(self, parse: Callable[[str], T], default: T) -> T:
        """The text as `parse` reads it. That raises ValueError with advice."""
        scalar = self._scalar()
        if scalar is None or not self:
            return default
        try:
            return parse(scalar.text.strip())
        except ValueError as error:
            self.complain(f"{self.label}: {error}")
            return default

    def number(self, default: float = 0, *, low: float = -1e300, high: float = 1e300) -> float:
        return self.parsed(lambda text: float(_number(text, low, high)), default)

    def integer(self, default: int = 0, *, low: float = -1e300, high: float = 1e300) -> int:
        def parse(text: str) -> int:
            number = _number(text, low, high)
            if number != int(number):
                raise ValueError(f"{quote(text)} must be a whole number")
            return int(number)

        return self.parsed(parse, default)

    def boolean(self, default: bool = False) -> bool:
        def parse(text: str) -> bool:
            if text.lower() not in _TRUTH:
                raise ValueError(f"write true or false, not {quote(text)}")
            return _TRUTH[text.lower()]

        return self.parsed(parse, default)

    def choice(self, choices: Collection[Word], default: Word) -> Word:
        """One of the choices, in any case."""

        def parse(text: str) -> Word:
            for choice in choices:
                if choice.lower() == text.lower():
                    return choice
            raise ValueError(f"{quote(text)} is not a choice; {suggest(text, choices)}")

        return self.parsed(parse, default)

    def arguments(self) -> list[str]:
        """A list of words, or one string that is split as a shell would."""
        if self.is_list:
            return [item.text() for item in self.items()]
        try:
            return shlex.split(self.text())
        except ValueError:
            self.complain(f"{self.label} leaves a quote or backslash open; close it")
            return []

    def _scalar(self) -> Scalar | None:
        if self.node is None or isinstance(self.node, Scalar):
            return self.node
        kind = "list" if self.is_list else "mapping"
        self.complain(
            f"{self.label} must be one value, but YAML reads it as a {kind}; "
            "if it is text, put it in quotes"
        )
        return None

    def _report_cut(self, comments: Iterable[str]) -> None:
        if comment := next(iter(comments), None):
            self.complain(
                f"YAML drops {quote(comment.strip())} from {self.label} as a comment; put the "
                f"value in quotes or below '{self.name}: |', with any real comment outside it"
            )


def check_format(field: Field, newest: int) -> None:
    """Stop at a file from a later release, whose keys would only look like mistakes."""
    version = field.integer(newest, low=1)
    if version > newest:
        message = f"this file is format {version}, and this release reads up to {newest}"
        raise FileMistakes([Mistake(field.file, field.line, f"{message}; upgrade classjudge")])


def closest(word: str, choices: Iterable[str], count: int = 1) -> list[str]:
    import difflib

    by_lower = {choice.lower(): choice for choice in choices}
    return [by_lower[c] for c in difflib.get_close_matches(word[:100].lower(), by_lower, count)]


def suggest(word: str, choices: Collection[str]) -> str:
    if near := closest(word, choices):
        return f"did you mean '{near[0]}'?"
    return f"use one of: {', '.join(choices)}"


def quote(text: str) -> str:
    """The user's text, short enough for a one-line message."""
    text = text.replace("\n", "\\n")
    return f"'{text}'" if len(text) <= 80 else f"'{text[:79]}…'"


def _number(text: str, low: float, high: float) -> Decimal:
    if len(text) > 100 or not _NUMBER.fullmatch(text):
        raise ValueError(f"{quote(text)} is not a number; write it like 20, 0.5 or 1e9")
    number = Decimal(text)
    if number < Decimal(str(low)):
        raise ValueError(f"{text} is too small; the least is {low:,}")
    if number > Decimal(str(high)):
        raise ValueError(f"{text} is too large; the most is {high:,}")
    return number
