"""Advice on common slips. Hints about wrong output are with the checkers."""

import re

from judge.model.problem import FileIO
from judge.model.text import Text

IDLE = Text(
    "The program was sleeping or waiting, not computing. Remove any pause at its end.",
    "계산하지 않고 잠들어 있거나 기다리고 있었습니다. 일시 정지하는 코드를 지우세요.",
)
MEMORY = Text(
    "Look for an oversized array, a queue that revisits states, or recursion that never ends.",
    "너무 큰 배열, 같은 상태를 다시 넣는 큐, 끝나지 않는 재귀가 있는지 살펴보세요.",
)
OUTPUT = Text(
    "Look for an endless loop or debugging output. What goes to stderr is limited too.",
    "무한 반복이나 디버깅용 출력이 있는지 살펴보세요. 표준 오류 출력에도 제한이 있습니다.",
)
FLUSH = Text(
    "Each side was waiting for the other. End every line with a newline, and flush it: "
    "print(x, flush=True), cout << endl, fflush(stdout) or System.out.flush().",
    "서로 상대를 기다리고 있었습니다. 줄을 출력할 때마다 줄을 바꾸고 버퍼를 비우세요: "
    "print(x, flush=True), cout << endl, fflush(stdout), System.out.flush().",
)
_PAST_THE_END = Text(
    "The program read past the end of the input. Values on one line are read together.",
    "입력보다 더 많이 읽으려고 했습니다. 한 줄에 있는 값은 한꺼번에 읽어야 합니다.",
)
_NO_FILES = Text(
    "Your own files are not there during grading. Read the standard input.",
    "채점할 때는 내 컴퓨터의 파일을 열 수 없습니다. 표준 입력에서 읽으세요.",
)
ABOUT_INPUT = (_PAST_THE_END, _NO_FILES)

_CRASHES = {
    r"RecursionError": Text(
        "Python allows 1000 nested calls. Raise that with sys.setrecursionlimit, or use a loop.",
        "파이썬의 기본 재귀 한도는 1000입니다. sys.setrecursionlimit으로 늘리거나 반복문을 쓰세요.",
    ),
    r"StackOverflow|Maximum call stack": Text(
        "The recursion went too deep. Check its base case.",
        "재귀가 너무 깊습니다. 종료 조건을 확인하세요.",
    ),
    r"EOFError: EOF when|NoSuchElementException": _PAST_THE_END,
    r"invalid literal for int.*'\S+ \S|NumberFormatException.*\"\S+ \S": Text(
        "The line holds several values. Split it before converting them.",
        "한 줄에 값이 여러 개 있습니다. 공백으로 나눈 다음에 숫자로 바꾸세요.",
    ),
    r"ModuleNotFoundError|Cannot find module": Text(
        "Only the standard library is available.", "표준 라이브러리만 쓸 수 있습니다."
    ),
    r"FileNotFound|NoSuchFile|ENOENT|PermissionError|Permission denied|EACCES": _NO_FILES,
    r"IndexError|IndexOutOfBounds|index out of|out_of_range": Text(
        "An index is outside its array. Check the sizes against the largest and smallest inputs.",
        "인덱스가 배열의 범위를 벗어났습니다. 가장 큰 입력과 가장 작은 입력으로 확인하세요.",
    ),
    r"SIGSEGV|SIGBUS": Text(
        "This is usually an index outside an array, a null pointer, or an array far too large.",
        "배열의 범위를 벗어났거나, 널 포인터를 썼거나, 배열이 지나치게 큰 경우가 대부분입니다.",
    ),
    r"SIGFPE": Text(
        "This is usually a division or a remainder by zero.", "0으로 나눈 경우가 대부분입니다."
    ),
    r"SIGILL|SIGTRAP": Text(
        "Check that every function with a return type returns a value.",
        "반환형이 있는 함수가 모두 값을 반환하는지 확인하세요.",
    ),
    r"exited with status": Text(
        "A program must end with status 0: return 0 from main.",
        "프로그램은 종료 코드 0으로 끝나야 합니다. main에서 0을 반환하세요.",
    ),
}

_COMPILE_ERRORS = {
    r"Missing parentheses in call to 'print'": Text(
        "This is Python 2. Programs are run with Python 3.",
        "파이썬 2 문법입니다. 채점에는 파이썬 3을 씁니다.",
    ),
    r"U\+00A0|U\+201[CD]|\\u00a0|\\u201[cd]|stray .\\(?:302|342)|extended character": Text(
        "The source has a special space or quote, as pasting from a web page leaves. Retype it.",
        "웹 페이지에서 복사할 때 들어가는 특수한 공백이나 따옴표가 있습니다. 다시 입력하세요.",
    ),
    r"scanf_s|strcpy_s|conio\.h|stdafx\.h|[Ww]indows\.h": Text(
        "That exists only in Visual Studio or on Windows. Use standard C, such as scanf.",
        "Visual Studio나 윈도우에만 있는 기능입니다. scanf 같은 표준 기능을 쓰세요.",
    ),
}


def for_crash(message: str) -> Text:
    return _first_match(_CRASHES, message)


def for_file_io(io: FileIO) -> Text:
    return Text(
        f"In this problem, read {io.input or 'the standard input'} "
        f"and write {io.output or 'the standard output'}.",
        f"이 문제의 입력은 {io.input or '표준 입력'}, 출력은 {io.output or '표준 출력'}입니다.",
    )


def for_compile_error(output: str) -> Text:
    return _first_match(_COMPILE_ERRORS, output)


def _first_match(hints: dict[str, Text], text: str) -> Text:
    return next((hint for pattern, hint in hints.items() if re.search(pattern, text)), Text())
