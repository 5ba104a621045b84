"""Which column of a roster holds what."""

import re
import unicodedata
from collections.abc import Sequence

from msgspec import Struct

from judge.classroom.roster.model import Lms
from judge.files.tables import Row

_HEADERS = {
    "number": "studentid studentnumber studentno studentnum sid sisuserid idnumber idno "
    "matriculationnumber rollnumber rollno 학번 학생번호 학생id 수험번호 id번호 학번사번",
    "id": "id userid identifier 아이디 식별자",
    "login": "sisloginid username login loginid netid github githubusername 사용자id 사용자명",
    "email": "email emailaddress mail 이메일 이메일주소 메일 전자우편",
    "serial": "no number num 번호 순번 연번 출석번호",
    "name": "name names fullname studentname student 이름 성명 학생 학생명 학생이름 성함 전체이름",
    "first": "firstname givenname first forename",
    "last": "lastname familyname surname last 성",
    "other name": "englishname koreanname sortablename 영문명 영문이름 영문성명 영어이름",
    "group": "group groupname team teamname 조 팀 그룹 모둠 팀명",
}
_ROLES = {word: role for role, words in _HEADERS.items() for word in words.split()}
_ID_ROLES = ("number", "id", "login", "email")  # the best first
_PARTICIPANT = re.compile(r"(?i)(participant\w*|teilnehmer\D*|참가자|참여자) ?\d+")
_HEADER_WITHIN = 40  # rows


class Unclear(ValueError):
    """The message says what to change in the roster."""


class Columns(Struct, frozen=True, kw_only=True):
    ids: tuple[int, ...]  # a person's id is the first of these that is filled in
    names: tuple[int, ...] = ()
    first: int | None = None
    last: int | None = None
    group: int | None = None
    lms: Lms | None = None
    lms_id: int | None = None


def plain_header(header: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", header).casefold())


def role_of(header: str) -> str | None:
    """`학번(Student ID)` counts by either of its parts, but `Name (English)` is a second name."""
    if re.search(r"(?i)(name|이름|성명)\W+(english|영문)", header):
        return "other name"
    parts = (header, *re.split(r"[(\[/\n]", header))
    return next(filter(None, (_ROLES.get(plain_header(part)) for part in parts)), None)


def header_index(rows: Sequence[Row]) -> int | None:
    """The row that names the most kinds of column; a title above it names few."""
    kinds = [
        len({role_of(cell) for cell in row.cells} - {None, "group", "serial"})
        if not any(_is_long_number(cell) for cell in row.cells[:2])
        else 0
        for row in rows[:_HEADER_WITHIN]
    ]
    if max(kinds, default=0) > 1 or 1 in kinds[:1]:
        return kinds.index(max(kinds))
    # One familiar word below a row of data is somebody's name or status, not a header.
    for index, row in enumerate(rows[:_HEADER_WITHIN]):
        if kinds[index]:
            return index
        if any(map(_is_long_number, row.cells)):
            break
    return None


def named_columns(header: Row, body: Sequence[Row]) -> Columns:
    found: dict[str | None, list[int]] = {}
    for column, cell in enumerate(header.cells):
        if any(row.cell(column) for row in body):
            found.setdefault(role_of(cell), []).append(column)
    lms, lms_id = _lms_of(header, body)
    names, first, last = found.get("name", []), found.get("first", []), found.get("last", [])
    if last and not first and names and plain_header(header.cell(names[0])) in ("이름", "name"):
        first, names = names[:1], names[1:]
    if not last and not names:
        names = first
    ids = [column for role in _ID_ROLES for column in found.get(role, []) if column != lms_id]
    if not lms:
        best = next((found[role] for role in _ID_ROLES if role in found), [])
        _check_agree("id", best, header, body)
        for korean in (True, False):
            alike = [column for column in names if header.cell(column).isascii() != korean]
            _check_agree("name", alike, header, body)
        if not found.keys() & {"number", "id"}:
            ids = _unnamed_ids(found.get(None, []) + found.get("serial", []), body) + ids
        ids = ids or found.get("serial", [])[:1]
    if not (ids or names or last or lms):
        raise Unclear("it lists nobody")
    return Columns(
        ids=tuple(ids),
        names=(*names, *found.get("other name", [])),
        first=first[0] if first and last else None,
        last=last[0] if last else None,
        group=found.get("group", [None])[0],
        lms=lms,
        lms_id=lms_id,
    )


def guessed_columns(rows: Sequence[Row]) -> Columns:
    """For a list with no header: ids, names, or one column of each."""
    used = [n for n in range(max(len(row.cells) for row in rows)) if any(r.cell(n) for r in rows)]
    if len(used) == 3 and all(row.cell(used[0]) == str(n) for n, row in enumerate(rows, 1)):
        used = used[1:]
    ids = [n for n in used if all(looks_like_id(row.cell(n)) for row in rows)]
    if len(used) == 2 and not ids:
        ids = [n for n in used if all(re.fullmatch(r"[a-z._-]+", row.cell(n)) for row in rows)]
    if len(used) == 1 or (len(used) == 2 and len(ids) == 1):
        return Columns(ids=tuple(ids), names=tuple(n for n in used if n not in ids))
    raise Unclear(
        "it is not clear which columns hold the ids and names; "
        "head them 'id' and 'name' (or '학번' and '이름')"
    )


def looks_like_id(cell: str) -> bool:
    return bool(re.fullmatch(r"\S*[\d@]\S*", cell[:200]))


def _is_long_number(cell: str) -> bool:
    return len(cell) >= 5 and cell.isdecimal()


def _unnamed_ids(columns: list[int], body: Sequence[Row]) -> list[int]:
    """Student numbers under a header that is not known, if only one column can be that."""
    likely = [
        column
        for column in columns
        if all(_is_long_number(row.cell(column)) for row in body)
        and len({row.cell(column) for row in body}) == len(body)
    ]
    return likely if len(likely) == 1 else []


def _check_agree(what: str, columns: list[int], header: Row, body: Sequence[Row]) -> None:
    if len({tuple(row.cell(column) for row in body) for column in columns}) > 1:
        listed = " and ".join(f"'{header.cell(n)}' (column {n + 1})" for n in columns)
        raise Unclear(f"{listed} could each be the student's {what}; rename all but one")


def _lms_of(header: Row, body: Sequence[Row]) -> tuple[Lms | None, int | None]:
    words = [plain_header(cell) for cell in header.cells]
    for start in (["student", "id"], ["lastname", "firstname", "id"]):
        if words[: len(start)] == start and "section" in words:
            return "canvas", len(start) - 1
    if body and all(_PARTICIPANT.fullmatch(row.cell(0)) for row in body):
        return "moodle", 0
    if words[0] == "identifier" and {"grade", "lastmodifiedgrade"} <= set(words):
        return "moodle", 0
    return None, None
