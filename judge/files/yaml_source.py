"""Looking back at YAML as it was typed, to see what the parser dropped or tripped over."""

import re
from typing import Any

import yaml

from judge.model.nodes import Scalar

_LINE_BREAK = re.compile("[\n\x85\u2028\u2029]")
_UNREADABLE = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff\ufffe\uffff]")
_COMMENT = re.compile(r"[ \t]+#.*")


class Source:
    def __init__(self, text: str) -> None:
        text = re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff"))
        # YAML refuses a tab at the start of a line, even of one that looks empty.
        self.text = re.sub(r"(?m)^\t[ \t]*$", "", text)
        self.lines = [*_LINE_BREAK.split(self.text), ""]

    def scalar(self, event: Any, key: Any) -> Scalar:
        """The node for a scalar event. `key` is its key's event, in a block mapping."""
        return Scalar(
            event.value,
            event.start_mark.line + 1,
            quoted=bool(event.style),
            folded=self._is_folded(event),
            comments=() if event.style else self._comments(event, key),
        )

    def colon_follows(self, event: Any) -> bool:
        mark = event.end_mark
        return bool(re.compile(r"[ \t]*:").match(self.lines[mark.line], mark.column))

    def _is_folded(self, event: Any) -> bool:
        first, last = event.start_mark.line, event.end_mark.line
        if first == last or event.style == "|" or not event.value:
            return False
        if event.style == ">":
            body = self.lines[first + 1 : last + bool(event.end_mark.column)]
            return "\n".join(body).strip().count("\n") > str(event.value).strip().count("\n")
        if event.style == '"':
            return not all(line.endswith("\\") for line in self.lines[first:last])
        return bool(event.style) or event.value not in self.lines[last]

    def _comments(self, event: Any, key: Any) -> tuple[str, ...]:
        """The comments that stand where the text could have begun or gone on."""
        end = event.end_mark
        found = [_COMMENT.match(self.lines[end.line], end.column)]
        if key is not None:
            if key.end_mark.line < end.line:
                found.append(_COMMENT.search(self.lines[key.end_mark.line], key.end_mark.column))
            for number in range(key.end_mark.line + 1, len(self.lines)):
                line = self.lines[number]
                comment = _COMMENT.match(line)
                if comment and line.index("#") > key.start_mark.column:
                    found.append(comment)
                elif number > end.line:
                    break
        return tuple(match[0] for match in found if match)

    def unreadable_character(self) -> tuple[int, str] | None:
        """The line of the first character that YAML forbids, and advice."""
        match = _UNREADABLE.search(self.text)
        if not match:
            return None
        line = self.text.count("\n", 0, match.start()) + 1
        return line, f"YAML cannot hold the invisible character U+{ord(match[0]):04X}; remove it"

    def explain(self, error: yaml.MarkedYAMLError) -> tuple[int, str]:
        """The line of a syntax error, and advice."""
        problem, context = error.problem or "", error.context or ""
        at = error.problem_mark.line if error.problem_mark else 0
        opened = error.context_mark.line if error.context_mark else at
        line = self.lines[min(at, len(self.lines) - 1)]
        if re.match(r" *\t", line):
            return at + 1, "this line is indented with a tab; YAML needs spaces"
        if re.match(" *[\xa0\u3000]", line):
            return at + 1, "this line is indented with a special space; retype it with plain ones"
        if "escape" in problem or "hexdecimal" in problem or "hexadecimal" in problem:
            return at + 1, "a backslash in \"...\" starts an escape; write '...' or double it"
        if "quoted scalar" in context:
            return opened + 1, "the quote that opens here is never closed; close it"
        if "flow" in context:
            return opened + 1, (
                f"not valid YAML ({problem}); close each {{ and [, separate the items with "
                "commas, and put text that has , : ? [ ] { } or # in quotes"
            )
        if "simple key" in context:
            return opened + 1, (
                "expected 'key: value' here, with a space after the colon; "
                "text of several lines goes after 'key: |', indented"
            )
        return at + 1, (
            f"not valid YAML ({problem}); check the indentation, and put text in quotes "
            "if it holds ': ' or starts with punctuation"
        )
