"""A built program, and how to run it."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from judge.languages import commands
from judge.languages.source import Source
from judge.languages.toolchain import Toolchain
from judge.model.text import printable_bytes
from judge.sandbox.spec import Run, RunLimits

# Tried only where a word starts, or a long one would take quadratic time.
_WORD = r"(?<![^\s\"'(])[^\s\"'(]*"


class Built(Struct, frozen=True):
    source: Source
    toolchain: Toolchain
    folder: Path

    def run(self, limits: RunLimits, hidden: Sequence[str], arguments: Sequence[str] = ()) -> Run:
        """The caller adds the input and the output."""
        language = self.source.language
        values = commands.placeholders(self.toolchain, limits.memory)
        values |= {"build": str(self.folder), "entry": self.source.entry}
        return Run(
            argv=(*commands.expand(language.run, values), *arguments),
            limits=limits,
            environment=commands.environment(language, values),
            readable=(*self.toolchain.readable, str(self.folder)),
            hidden=(*self.toolchain.hidden, *hidden),
        )

    def readable_errors(self, stderr: bytes) -> str:
        """Printable, and in terms of the author's own files."""
        text = printable_bytes(stderr.replace(b"\r\n", b"\n"))
        text = text.replace(f"{self.folder}{os.sep}", "")
        text = re.sub(rf"{_WORD}{self.folder.name}[/\\]", "", text)
        text = re.sub(r'  File "<string>", line \d+, in <module>\n(?:    .*\n)*', "", text, count=1)
        return with_original_names(text, self.source)


def with_original_names(text: str, source: Source) -> str:
    if not source.original_names:
        return text
    names = "|".join(map(re.escape, source.original_names))
    return re.sub(rf"(?<!\w)(?:{names})\b", lambda match: source.original_names[match[0]], text)
