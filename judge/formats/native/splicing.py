"""Appending to a YAML list by inserting text, so that every byte already there stays."""

import codecs
import re
from typing import Any

import yaml

from judge.files.encoding import decode, marked_encoding
from judge.files.yaml_source import Source

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_BREAK = re.compile("\r\n|[\r\n\x85\u2028\u2029]")
_WITHOUT_TEXT = (yaml.BlockEndToken, yaml.StreamEndToken, yaml.DocumentEndToken)
_WIDE_CODECS = ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be")

Place = tuple[int, int]  # a line and a column, from 0
Insertion = tuple[Place, str]
Route = tuple[str | int, ...]


def with_item(data: bytes, route: Route, key: str, item: str) -> bytes:
    """The document with `item`, one line of flow YAML, added to the list called `key` in the
    mapping at `route`. Raises ValueError if that cannot be done without changing anything else.
    """
    codec = _exact_codec(data)
    text = data.decode(codec)
    breaks = list(_BREAK.finditer(text))
    starts = [int(text.startswith("\ufeff")), *(found.end() for found in breaks)]
    ends = [*(found.start() for found in breaks), len(text)]
    newline = next((found[0] for found in breaks if found[0].isascii()), "\n")
    try:
        expected = _appended(_tree(text), (*route, key), _tree(item))
        for (line, column), added in reversed(_Layout(text).insertions(route, key, item)):
            at = len(text[: min(starts[line] + column, ends[line])].encode(codec))
            data = data[:at] + added.replace("\n", newline).encode(codec) + data[at:]
        if _tree(data.decode(codec)) == expected:
            return data
    except (yaml.YAMLError, LookupError, TypeError):
        pass
    raise ValueError(f"its '{key}' is written in a way that cannot be added to")


def _exact_codec(data: bytes) -> str:
    """One that keeps a BOM as a character, and so encodes any part of the text as it was."""
    if data.startswith(codecs.BOM_UTF8):
        return "utf-8"
    marked = (codec for codec in _WIDE_CODECS if data.startswith("\ufeff".encode(codec)))
    return next(marked, None) or marked_encoding(data) or decode(data)[1]


def _tree(text: str) -> Any:
    # A block of text at the very end gains its final newline once something follows it.
    ended = Source(text).text.removesuffix("\n") + "\n"
    return next(filter(None, yaml.load_all(ended, _LOADER)), None)


def _appended(tree: Any, route: Route, item: Any) -> Any:
    """A copy, since an alias may share the list with another place."""
    if not route:
        return [*(tree or []), item]
    copy = tree.copy()
    inner = tree.get(route[0]) if isinstance(tree, dict) else tree[route[0]]
    copy[route[0]] = _appended(inner, route[1:], item)
    return copy


def _place(mark: Any) -> Place:
    return mark.line, mark.column


def _value(mapping: Any, key: str | int) -> Any:
    if isinstance(key, int):
        return mapping.value[key]
    return next((value for name, value in mapping.value if name.value == key), None)


class _Layout:
    def __init__(self, text: str) -> None:
        self._source = Source(text)
        tokens = yaml.scan(self._source.text, _LOADER)
        self._tokens: list[Any] = [it for it in tokens if not isinstance(it, _WITHOUT_TEXT)]

    def insertions(self, route: Route, key: str, item: str) -> list[Insertion]:
        """In the order of their places."""
        documents = yaml.compose_all(self._source.text, _LOADER)
        owner: Any = next(node for node in documents if node.value)
        for part in route:
            owner = _value(owner, part)
        node = _value(owner, key)
        if node is None and owner.flow_style:
            return self._in_brackets(owner, f"{key}: [{item}]")
        margin = " " * owner.value[0][0].start_mark.column
        if node is None:
            return [(self._after_block(owner), f"\n{margin}{key}:\n{margin}  - {item}")]
        if isinstance(node, yaml.ScalarNode):  # the key, with nothing after it
            if owner.flow_style:
                return [(_place(node.end_mark), f" [{item}]")]
            return [(self._line_end(node.end_mark.line), f"\n{margin}  - {item}")]
        if node.flow_style:
            return self._in_brackets(node, item)
        dash = next(it for it in self._within(node) if isinstance(it, yaml.BlockEntryToken))
        return [(self._after_block(node), f"\n{' ' * dash.start_mark.column}- {item}")]

    def _in_brackets(self, node: Any, item: str) -> list[Insertion]:
        *_, last, closing = self._within(node)
        end = _place(last.end_mark)
        if not node.value:
            return [(end, item)]
        has_comma = isinstance(last, yaml.FlowEntryToken)
        if closing.start_mark.line == end[0]:
            return [(end, f" {item}" if has_comma else f", {item}")]
        final = node.value[-1]
        margin = " " * (final[0] if isinstance(final, tuple) else final).start_mark.column
        if has_comma:
            return [(self._line_end(end[0]), f"\n{margin}{item},")]
        return [(end, ","), (self._line_end(end[0]), f"\n{margin}{item}")]

    def _after_block(self, node: Any) -> Place:
        """The end of its last line of content, before any comments about what follows."""
        last = self._within(node)[-1]
        line, column = _place(last.end_mark)
        if getattr(last, "style", None) in ("|", ">") and not column:
            line -= 1
            while not (self._source.lines[line].strip() or last.value.endswith("\n\n")):
                line -= 1
        return self._line_end(line)

    def _within(self, node: Any) -> list[Any]:
        start, end = _place(node.start_mark), _place(node.end_mark)
        return [token for token in self._tokens if start <= _place(token.start_mark) < end]

    def _line_end(self, line: int) -> Place:
        return line, len(self._source.lines[line])
