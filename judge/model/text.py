"""Words for the user, kept in both languages until a report picks one."""

import re
from typing import Literal

from msgspec import Struct

Locale = Literal["en", "ko"]


class Text(Struct, frozen=True):
    """One message. Where a language is left empty, the other one stands in."""

    en: str = ""
    ko: str = ""

    def pick(self, locale: Locale) -> str:
        return (self.ko or self.en) if locale == "ko" else (self.en or self.ko)

    def __bool__(self) -> bool:
        return bool(self.en or self.ko)

    def __add__(self, other: "Text") -> "Text":
        return Text(self.pick("en") + other.pick("en"), self.pick("ko") + other.pick("ko"))


def fill_constants(text: str, constants: tuple[tuple[str, str], ...]) -> str:
    """Put in each {{name}} that is known, and leave the rest."""
    values = dict(constants)
    return re.sub(r"\{\{([\w.]+)\}\}", lambda match: values.get(match[1], match[0]), text)


def printable(text: str) -> str:
    """Escape whatever could drive a terminal or break XML. Tabs and newlines stay.

    Bytes that were decoded with ``surrogateescape`` come out as ``\\xff``.
    """
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() or c in "\t\n" else _escaped(ord(c)) for c in text)


def printable_bytes(data: bytes) -> str:
    return printable(data.decode("utf-8", "surrogateescape"))


def _escaped(code: int) -> str:
    if 0xDC80 <= code <= 0xDCFF:
        return f"\\x{code - 0xDC00:02x}"
    if code == 0x0D:
        return "\\r"
    if code < 0x80:
        return f"\\x{code:02x}"
    return f"\\u{code:04x}" if code <= 0xFFFF else f"\\U{code:08x}"
