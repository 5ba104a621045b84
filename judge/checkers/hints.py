"""Recognising the common slips behind a wrong output."""

import re
from codecs import BOM_UTF8
from collections.abc import Callable

from judge.checkers.source import Source
from judge.model.text import Text

_EVIDENCE = 1 << 14  # bytes
_LABEL = re.compile(r"[^\W\d].*[:?>=]\s*$")
_REQUEST = re.compile(r"\b(?:enter|input)\b.*[:?>]|\benter\b|입력", re.IGNORECASE)
_POINT_ZERO = re.compile(rb"(?<=\d)\.0+(?!\S)")
_LIST_MARKS = bytes.maketrans(b"[](),'", b"      ")

_NOTHING = Text(
    "Print the answer to standard output, and check that the code that prints it is called.",
    "답은 표준 출력으로 출력해야 합니다. 출력하는 코드가 실제로 호출되는지 확인하세요.",
)


def hint_for(output: Source, answer: Source, got_start: int, expected_start: int) -> Text:
    """A hint, if a known slip explains the difference in the lines that start at these offsets."""
    if output.skip(0) == output.size:
        return _NOTHING if answer.skip(0) < answer.size else Text()
    if max(output.size, answer.size) <= _EVIDENCE:
        got_start = expected_start = 0
    got, expected = output.read(got_start, _EVIDENCE), answer.read(expected_start, _EVIDENCE)
    if output.size - got_start > _EVIDENCE or answer.size - expected_start > _EVIDENCE:
        got, expected = _common_extent(got, expected)
    return next((hint for fits, hint in _SLIPS if fits(got, expected)), Text())


def _common_extent(got: bytes, expected: bytes) -> tuple[bytes, bytes]:
    """Shorten two cut-off texts to the same number of whole tokens."""
    count = max(0, min(len(got.split()), len(expected.split())) - 1)

    def shortened(text: bytes) -> bytes:
        return text.removesuffix(text.split(None, count)[-1]) if text.strip() else text

    return shortened(got), shortened(expected)


def _lines(text: bytes) -> list[bytes]:
    return [line.rstrip() for line in text.strip().splitlines()]


def _repaired_by(repair: Callable[[bytes], bytes]) -> Callable[[bytes, bytes], bool]:
    return lambda got, expected: got.split() != expected.split() == repair(got).split()


def _has_bom(got: bytes, expected: bytes) -> bool:
    return got.startswith(BOM_UTF8) and not expected.startswith(BOM_UTF8)


def _from_cp949(text: bytes) -> bytes:
    return text.decode("cp949", "replace").encode()


def _differs_in_case(got: bytes, expected: bytes) -> bool:
    return got.split() != expected.split() and got.lower().split() == expected.lower().split()


def _asks(line: bytes) -> bool:
    return bool(_REQUEST.search(line[:200].decode(errors="replace")))


def _has_prompt(got: bytes, expected: bytes) -> bool:
    """The output asks for input, or puts a label before the first line of the answer."""
    lines, wanted = _lines(got), _lines(expected)
    if not wanted or not lines or lines[0] == wanted[0]:
        return False
    if _asks(lines[0]) and not _asks(wanted[0]):
        return True
    for index, line in enumerate(lines[:10]):
        if line.endswith(wanted[0]):
            before = b" ".join([*lines[:index], line.removesuffix(wanted[0])])
            return bool(_LABEL.search(before[-200:].decode(errors="replace")))
    return False


def _joins_lines(got: bytes, expected: bytes) -> bool:
    def filled(text: bytes) -> int:
        return sum(map(bool, _lines(text)))

    return got.split() == expected.split() and filled(got) < filled(expected)


def _splits_lines(got: bytes, expected: bytes) -> bool:
    return _joins_lines(expected, got)


def _has_more_after(got: bytes, expected: bytes) -> bool:
    lines, wanted = _lines(got), _lines(expected)
    return 0 < len(wanted) < len(lines) and lines[: len(wanted)] == wanted


def _has_more_before(got: bytes, expected: bytes) -> bool:
    lines, wanted = _lines(got), _lines(expected)
    return 0 < len(wanted) < len(lines) and lines[-len(wanted) :] == wanted


_DEBUGGING = Text(
    " If it is for debugging, remove it or print it to standard error.",
    " 디버깅용 출력이라면 지우거나 표준 에러로 출력하세요.",
)

# The first that fits is given. Only part of a long output is seen, so none vouches for the rest.
_SLIPS: tuple[tuple[Callable[[bytes, bytes], bool], Text], ...] = (
    (
        _has_bom,
        Text(
            "The output starts with a byte order mark (BOM). Print UTF-8 without one.",
            "출력이 BOM으로 시작합니다. BOM 없는 UTF-8로 출력하세요.",
        ),
    ),
    (
        _repaired_by(_from_cp949),
        Text(
            "The output is encoded as CP949. Print it as UTF-8.",
            "출력의 인코딩이 CP949입니다. UTF-8로 출력하세요.",
        ),
    ),
    (
        _differs_in_case,
        Text("The letter case differs from the answer's.", "대소문자가 정답과 다릅니다."),
    ),
    (
        _repaired_by(lambda got: _POINT_ZERO.sub(b"", got)),
        Text(
            "Print integers without a decimal point: 4, not 4.0. In Python, divide with //.",
            "정수는 4.0이 아니라 4처럼 소수점 없이 출력하세요. Python의 정수 나눗셈은 //입니다.",
        ),
    ),
    (
        _repaired_by(lambda got: got.translate(_LIST_MARKS)),
        Text(
            "Print the values without brackets, commas or quotes. In Python: print(*values).",
            "괄호, 쉼표, 따옴표 없이 값만 출력하세요. Python에서는 print(*values)를 쓰면 됩니다.",
        ),
    ),
    (
        _has_prompt,
        Text(
            "A prompt or label counts as output. Read the input without one, and print only "
            "the answer.",
            "입력 안내 문구도 출력으로 채점됩니다. 안내 문구 없이 입력을 받고 답만 출력하세요.",
        ),
    ),
    (
        _joins_lines,
        Text(
            "Some values that share a line belong on separate lines.",
            "여러 줄에 나누어 출력할 값을 한 줄에 출력했습니다.",
        ),
    ),
    (
        _splits_lines,
        Text(
            "Some values on separate lines belong on one line.",
            "한 줄에 출력할 값을 여러 줄에 나누어 출력했습니다.",
        ),
    ),
    (
        _has_more_after,
        Text("More output follows the right answer.", "정답 뒤에 다른 출력이 더 있습니다.")
        + _DEBUGGING,
    ),
    (
        _has_more_before,
        Text("Other output comes before the right answer.", "정답 앞에 다른 출력이 있습니다.")
        + _DEBUGGING,
    ),
)
