"""Text in the encodings that editors really save."""

import codecs
from collections.abc import Iterator

# UTF-32 comes first, because its little-endian mark starts with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_NAMES = {
    "utf-8": "UTF-8",
    "utf-8-sig": "UTF-8 with a BOM",
    "utf-16": "UTF-16",
    "utf-16-le": "UTF-16",
    "utf-16-be": "UTF-16",
    "utf-32": "UTF-32",
    "cp949": "CP949",
    "cp1252": "Windows-1252",
}


def marked_encoding(head: bytes) -> str | None:
    """The codec that a file's first bytes announce, by a BOM or by UTF-16's zero bytes."""
    for mark, codec in _MARKS:
        if head.startswith(mark):
            return codec
    head = head[:256]
    for codec, text, zeros in (("utf-16-le", 0, 1), ("utf-16-be", 1, 0)):
        # Some syllables, such as 가 and 준, have a zero in the other byte.
        expected, stray = head[zeros::2].count(0), head[text::2].count(0)
        if expected * 4 > len(head) and stray * 4 <= expected:
            return codec
    return None


def decode(data: bytes) -> tuple[str, str]:
    """The text, and the name of its encoding. Raises ValueError if the bytes are not text."""
    for codec in _candidates(data):
        try:
            text = data.decode(codec)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return text, _NAMES[codec]
    raise ValueError("it is not text in UTF-8, UTF-16 or CP949")


def _candidates(data: bytes) -> Iterator[str]:
    if marked := marked_encoding(data):
        yield marked
        return
    yield "utf-8"
    # An accented letter before an ASCII one is valid CP949 too, but only as a rare syllable.
    # Real Korean is mostly within EUC-KR, where both bytes are high.
    high = len(data) - len(data.decode("ascii", "ignore"))
    common = sum(not c.isascii() for c in data.decode("euc_kr", "ignore"))
    yield from ("cp949", "cp1252") if common * 4 >= high else ("cp1252", "cp949")
