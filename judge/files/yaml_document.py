"""Reading YAML into nodes that keep their text as typed and know their lines."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

import yaml

from judge.files.encoding import decode
from judge.files.yaml_source import Source
from judge.model.errors import FileMistakes, Mistake
from judge.model.limits import MB, format_size
from judge.model.nodes import Mapping, Node, Scalar, Sequence
from judge.model.text import printable

LARGEST_FILE = 4 * MB
DEEPEST_NESTING = 50
# These two count an alias as all that it stands for.
MOST_VALUES = 200_000
MOST_CHARACTERS = 32 * MB

_STANDARD_TAGS = {
    f"tag:yaml.org,2002:{name}" for name in ("str", "int", "float", "bool", "seq", "map")
}
_QUOTE_IT = "if this is text, put it in quotes"
_TOO_DEEP = f"nested more than {DEEPEST_NESTING} levels deep; flatten it"
_NO_CHARACTER = "a backslash escape names no character; write '...' or double the backslash"


def read_yaml(path: Path) -> Node | None:
    """The document in a file, or None if it is empty. Raises FileMistakes."""
    try:
        text = read_small_text(path)
    except ValueError as error:
        raise FileMistakes([Mistake(str(path), 0, str(error))]) from None
    return parse_yaml(text, str(path))


def read_small_text(path: Path) -> str:
    """A file that a person wrote, in any saved encoding. Raises ValueError with advice."""
    try:
        if path.exists() and not path.is_file():
            raise ValueError("cannot be read: it is not a regular file")
        with path.open("rb") as stream:
            data = stream.read(LARGEST_FILE + 1)
    except OSError as error:
        raise ValueError(f"cannot be read: {error.strerror}") from None
    if len(data) > LARGEST_FILE:
        limit = format_size(LARGEST_FILE)
        raise ValueError(f"is larger than {limit}; move large data into files of its own")
    try:
        return re.sub(r"\r\n?", "\n", decode(data)[0])
    except ValueError as error:
        raise ValueError(f"cannot be read: {error}; save it as UTF-8") from None


def parse_yaml(text: str, file: str) -> Node | None:
    """The document in `text`, or None if it is empty. `file` names it in mistakes."""
    source = Source(text)
    if unreadable := source.unreadable_character():
        raise FileMistakes([Mistake(file, *unreadable)])
    builder = _Builder(source, file)
    try:
        document = builder.document()
    except yaml.MarkedYAMLError as error:
        line, advice = source.explain(error)
        # Some builds of libyaml meet a depth limit of their own while looking ahead.
        builder.stop(line, _TOO_DEEP if "nesting depth" in str(error.problem) else advice)
    except (ValueError, OverflowError):  # the pure parser's answer to such as "\UFFFFFFFF"
        builder.stop(0, _NO_CHARACTER)
    if builder.mistakes:
        raise FileMistakes(builder.mistakes)
    return document


class _Anchored(NamedTuple):
    node: Node
    values: int
    characters: int
    height: int


class _Builder:
    """Builds nodes from the parser's events, so that a limit stops it as soon as it is passed."""

    def __init__(self, source: Source, file: str) -> None:
        self.source = source
        self.file = file
        self.mistakes: list[Mistake] = []
        loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
        self.events: Iterator[Any] = yaml.parse(source.text, loader)
        self.anchors: dict[str, _Anchored] = {}
        self.values = self.characters = self.deepest = 0

    def complain(self, line: int, message: str) -> None:
        self.mistakes.append(Mistake(self.file, line, printable(message)))

    def stop(self, line: int, message: str) -> NoReturn:
        self.complain(line, message)
        raise FileMistakes(self.mistakes) from None

    def document(self) -> Node | None:
        found = None
        for event in self.events:
            if not isinstance(event, yaml.DocumentStartEvent):
                continue
            node = self.node(next(self.events), depth=0)
            if isinstance(node, Scalar) and not node.text and not node.quoted:
                continue
            if found is not None:
                self.stop(_line(event), "a second YAML document starts here; remove the '---'")
            found = node
        return found

    def node(self, event: Any, depth: int, key: Any = None) -> Node:
        """`key` is the event of the key whose value this is, in a block mapping."""
        if isinstance(event, yaml.AliasEvent):
            return self.alias(event, depth)
        if event.tag is not None and event.tag not in _STANDARD_TAGS:
            self.complain(_line(event), f"YAML reads '{event.tag}' as an unknown tag; {_QUOTE_IT}")
        values, characters, deepest = self.values, self.characters, self.deepest
        self.deepest = 0
        self.count(event, 1, len(getattr(event, "value", "")), depth)
        node: Node
        if isinstance(event, yaml.SequenceStartEvent):
            node = self.sequence(event, depth + 1)
        elif isinstance(event, yaml.MappingStartEvent):
            node = self.mapping(event, depth + 1)
        else:
            node = self.source.scalar(event, key)
            if event.style == '"' and re.search("[\ud800-\udfff]", node.text):
                self.complain(node.line, _NO_CHARACTER)
        if event.anchor:
            self.anchors[event.anchor] = _Anchored(
                node, self.values - values, self.characters - characters, self.deepest - depth
            )
        self.deepest = max(deepest, self.deepest)
        return node

    def alias(self, event: Any, depth: int) -> Node:
        anchored = self.anchors.get(event.anchor)
        if anchored is None:
            name = event.anchor
            self.stop(_line(event), f"'*{name}' needs a finished '&{name}' before it; {_QUOTE_IT}")
        self.count(event, anchored.values, anchored.characters, depth + anchored.height)
        return anchored.node

    def count(self, event: Any, values: int, characters: int, depth: int) -> None:
        self.values += values
        self.characters += characters
        self.deepest = max(self.deepest, depth)
        if depth > DEEPEST_NESTING:
            self.stop(_line(event), _TOO_DEEP)
        if self.values > MOST_VALUES or self.characters > MOST_CHARACTERS:
            self.stop(
                _line(event),
                f"with its aliases written out, the file has more than {MOST_VALUES:,} values or "
                f"{format_size(MOST_CHARACTERS)} of text; move large data into files of its own",
            )

    def until_end(self) -> Iterator[Any]:
        while not isinstance(event := next(self.events), yaml.CollectionEndEvent):
            yield event

    def sequence(self, start: Any, depth: int) -> Sequence:
        items = tuple(self.node(event, depth) for event in self.until_end())
        if start.flow_style:
            for item in items[:-1]:
                if _is_unfinished_call(item):
                    self.cut_by_comma(item)
        return Sequence(items, _line(start))

    def mapping(self, start: Any, depth: int) -> Mapping:
        entries: dict[str, tuple[Scalar, Node]] = {}
        previous: Node | None = None
        for event in self.until_end():
            key = self.node(event, depth)
            value = self.node(next(self.events), depth, None if start.flow_style else event)
            if not isinstance(key, Scalar):
                self.complain(key.line, f"a key cannot be a list or a mapping; {_QUOTE_IT}")
            elif start.flow_style and not self.source.colon_follows(event):
                self.key_without_colon(key, previous)
                continue
            elif key.text in entries:
                first = entries[key.text][0].line
                self.complain(
                    key.line, f"'{key.text}' is already given on line {first}; join the two"
                )
            else:
                entries[key.text] = (key, value)
            previous = value
        if "<<" in entries and not entries["<<"][0].quoted:
            self.merge(entries, *entries.pop("<<"))
        return Mapping(tuple(entries.values()), _line(start))

    def merge(self, entries: dict[str, tuple[Scalar, Node]], key: Scalar, value: Node) -> None:
        """Merged keys come first, as order matters to some readers. Own values win."""
        merged: dict[str, tuple[Scalar, Node]] = {}
        for base in value.items if isinstance(value, Sequence) else (value,):
            if not isinstance(base, Mapping):
                self.complain(key.line, "'<<' merges mappings; write it like <<: *name")
                return
            for entry in base.entries:
                merged.setdefault(entry[0].text, entry)
        merged |= entries
        entries.clear()
        entries.update(merged)

    def key_without_colon(self, key: Scalar, previous: Node | None) -> None:
        if isinstance(previous, Scalar) and not previous.quoted and ":" not in key.text:
            self.cut_by_comma(previous)
        else:
            self.complain(
                key.line,
                f"'{key.text}' has no value; write {{key: value}} with a space after the colon, "
                f"or, {_QUOTE_IT}",
            )

    def cut_by_comma(self, node: Node) -> None:
        assert isinstance(node, Scalar)
        self.complain(
            node.line,
            f"inside {{ }} or [ ] a comma ends the value, so YAML reads only '{node.text}'; "
            "put the whole value in quotes",
        )


def _is_unfinished_call(node: Node) -> bool:
    if not isinstance(node, Scalar) or node.quoted:
        return False
    return node.text.count("(") > node.text.count(")") and bool(re.search(r"\w\(", node.text))


def _line(event: Any) -> int:
    return int(event.start_mark.line) + 1
