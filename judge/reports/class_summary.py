"""A graded class in the terminal. However large the class, it takes about a screen."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from judge.classroom.marking import GradedClass
from judge.classroom.model import Gradebook, Mark, Standing
from judge.classroom.moves import Cause, Move
from judge.classroom.out_folder import AUDIT, CHANGES, REPORT
from judge.classroom.record import KeptMark
from judge.classroom.run import ClassRun
from judge.model.text import Locale, Text, printable
from judge.model.verdict import Verdict
from judge.reports.gradebooks import FilledSheet
from judge.reports.layout import bold, clip, coloured, dim, indented, points, table, width

MOST_STUDENTS = 20  # a larger class gets only its statistics
MOST_LISTED = 8
_NAME_COLUMNS = 28
_REASON_COLUMNS = 200

_CAUSES: dict[Cause, Text] = {
    "source": Text("source changed", "소스 변경"),
    "tests": Text("tests changed", "테스트 변경"),
    "limits": Text("limits changed", "제한 변경"),
    "toolchain": Text("toolchain changed", "컴파일러·실행 환경 변경"),
    "confinement": Text("confinement changed", "격리 변경"),
    "adjustment": Text("adjustment changed", "점수 조정 변경"),
    "judge_error": Text("judge error", "채점 오류"),
    "regraded": Text("same work, another result", "같은 제출물의 재채점 결과가 다름"),
    "added": Text("new student", "새 학생"),
    "removed": Text("no longer in the class", "명단에서 빠짐"),
}


def summary_lines(run: ClassRun, out: Path, files: Sequence[Path], locale: Locale) -> list[str]:
    """Blank marks come last, where they cannot scroll away."""
    graded, book = run.graded, run.graded.book
    blocks = [
        _matrix(book, locale) if len(book.standings) <= MOST_STUDENTS else [],
        _statistics(book, locale),
        [_one_line(note.pick(locale)) for note in run.notes],
        _invalid(graded, out, locale),
        _leftovers(book, out, locale),
        _section(
            Text("Marks that moved", "바뀐 점수"),
            move_rows(graded.moves, locale),
            out / CHANGES,
            locale,
        ),
        _suspects(run, out, locale),
        _closing(graded, out, files, locale),
        _doubts(book, locale),
        _judge_errors(graded, locale),
    ]
    return [line for block in blocks if block for line in ("", *block)][1:]


def move_rows(moves: Sequence[Move], locale: Locale) -> list[list[str]]:
    return [
        [
            _who(move.student, move.name),
            printable(move.problem),
            f"{_kept(move.before)} → {_kept(move.after)}",
            ", ".join(_CAUSES[cause].pick(locale) for cause in move.causes),
        ]
        for move in moves
    ]


def unfilled_warning(sheet: FilledSheet) -> Text:
    who = _some([_who(student.id, student.name) for student in sheet.unfilled])
    return Text(
        f"{sheet.path} has no new mark for {who} (excused, not on the sheet, in doubt, or JE)",
        f"{sheet.path}에 점수를 넣지 않은 학생(면제, 명단에 없음, 제출자 미확정 또는 JE): {who}",
    )


def no_column_warning() -> Text:
    return Text(
        "the roster is an LMS's sheet, but no --column names the column to fill in",
        "명단이 LMS 성적표입니다. 점수를 채우려면 --column으로 열을 지정하세요",
    )


def stale_warning(sheet: Path) -> Text:
    return Text(
        f"{sheet} is from an earlier run, so its marks may be out of date",
        f"{sheet} 파일은 이전 실행에서 만든 것이어서 지금의 점수와 다를 수 있습니다",
    )


def _matrix(book: Gradebook, locale: Locale) -> list[str]:
    head = [
        Text("Student", "학생").pick(locale),
        *(printable(task.problem) for task in book.tasks),
        Text("Total", "총점").pick(locale),
    ]
    rows = [
        [_name(standing), *map(_cell, standing.marks), points(standing.total, book.points)]
        for standing in book.standings
    ]
    lines = table([list(map(dim, head)), *rows], right=[len(head) - 1])
    if any(mark.score != mark.raw for standing in book.standings for mark in standing.marks):
        note = Text("(the raw score, before adjustments)", "(괄호 안은 조정 전 점수)")
        lines.append(dim(note.pick(locale)))
    return lines


def _cell(mark: Mark) -> str:
    if mark.verdict in (Verdict.MISSING, Verdict.INVALID, Verdict.JE) and mark.score == mark.raw:
        return coloured(mark.verdict)
    raw = dim(f" ({_score(mark.raw, mark)})") if mark.score != mark.raw else ""
    return f"{coloured(mark.verdict, f'{mark.verdict:3}')} {_score(mark.score, mark)}{raw}"


def _score(score: float | None, mark: Mark) -> str:
    return points(score, mark.max_score).partition("/")[0]


def _statistics(book: Gradebook, locale: Locale) -> list[str]:
    head = [Text("Problem", "문제"), Text("Weight", "비중"), Text("Mean", "평균"), Text()]
    rows = [[dim(text.pick(locale)) for text in head]]
    for number, task in enumerate(book.tasks):
        marks = [standing.marks[number] for standing in book.standings]
        counts = Counter(mark.verdict for mark in marks)
        rows.append(
            [
                printable(task.problem),
                f"{task.weight:.0%}",
                points(_mean([mark.score for mark in marks]), task.max_score),
                "  ".join(f"{counts[it]} {coloured(it)}" for it in Verdict if counts[it]),
            ]
        )
    return table(rows, right=[1, 2])


def _mean(scores: Sequence[float | None]) -> float | None:
    known = [score for score in scores if score is not None]
    return round(sum(known) / len(known), 1) if known else None


def _invalid(graded: GradedClass, out: Path, locale: Locale) -> list[str]:
    rows = [
        [_name(standing), printable(mark.problem), _reason(graded, standing, mark, locale)]
        for standing, mark in _marks(graded.book, Verdict.INVALID)
    ]
    return _section(Verdict.INVALID.label, rows, out / REPORT, locale)


def _leftovers(book: Gradebook, out: Path, locale: Locale) -> list[str]:
    strangers = [[_name(it)] for it in book.standings if not it.student.on_roster]
    files = [
        [
            _who(it.student.id, it.student.name) if it.student else "?",
            clip(_one_line(it.name), 2 * _NAME_COLUMNS),
            _one_line(it.reason.pick(locale)),
        ]
        for it in book.leftovers
    ]
    return [
        *_section(Text("Not on the roster", "명단에 없는 학생"), strangers, out / REPORT, locale),
        *([""] if strangers and files else []),
        *_section(Text("Files not graded", "채점하지 않은 파일"), files, out / REPORT, locale),
    ]


def _suspects(run: ClassRun, out: Path, locale: Locale) -> list[str]:
    rows = [
        [
            _who(student.id, student.name),
            printable(problem),
            coloured(finding.verdict),
            clip(" ⏎ ".join(finding.input.splitlines()), _NAME_COLUMNS),
        ]
        for student, problem, finding, _ in run.suspects
    ]
    title = Text("Accepted, but the audit found a failing input", "통과했지만 반례가 있는 제출물")
    lines = _section(title, rows, out / REPORT, locale)
    readme = printable(str(out / AUDIT / "README.txt"))
    advice = Text(
        f"No mark was changed. To add these inputs as tests, see {readme}",
        f"점수는 바꾸지 않았습니다. 테스트로 추가하는 방법: {readme}",
    )
    if lines:
        return [*lines, *indented([dim(advice.pick(locale))])]
    clean = Text(
        "The audit found no failing input for any accepted submission.",
        "통과한 제출물에서 반례를 찾지 못했습니다.",
    )
    return [clean.pick(locale)] if run.audited and not run.unaudited else []


def _closing(graded: GradedClass, out: Path, files: Sequence[Path], locale: Locale) -> list[str]:
    book = graded.book
    count, mean = len(book.standings), points(_mean([s.total for s in book.standings]), book.points)
    tally = Text(
        f"{count} student{'s' * (count != 1)}, mean {mean}. "
        f"Submissions: {graded.graded} graded, {graded.reused} unchanged.",
        f"학생 {count}명, 평균 {mean}. 채점 {graded.graded}건, 변경 없음 {graded.reused}건.",
    )
    names = printable(" ".join(path.name + "/" * path.is_dir() for path in files))
    folder = printable(str(out))
    return [bold(tally.pick(locale)), Text(f"In {folder}: ", f"{folder}: ").pick(locale) + names]


def doubt_warning(book: Gradebook) -> Text:
    """Empty if nobody's mark is in doubt."""
    names = [_name(it) for it in book.standings if any(mark.in_doubt for mark in it.marks)]
    if not names:
        return Text()
    who = _some(names, MOST_LISTED)
    return Text(
        f"WHOSE WORK? Marks are blank, not zero, for {who}.",
        f"제출자 미확정: 점수를 0점이 아닌 빈칸으로 둔 학생은 {who}입니다.",
    )


def _doubts(book: Gradebook, locale: Locale) -> list[str]:
    if not (title := doubt_warning(book)):
        return []
    advice = Text(
        "Work that has a row of its own may be theirs. Put the student's id in its name, "
        "use the LMS's sheet as the roster, or give an override.",
        "별도의 행으로 채점한 제출물이 이들의 것일 수 있습니다. 제출물 이름에 학번을 넣거나, "
        "LMS 성적표를 명단으로 쓰거나, overrides로 점수를 지정하세요.",
    )
    return [coloured(Verdict.JE, title.pick(locale)), *indented([advice.pick(locale)])]


def _judge_errors(graded: GradedClass, locale: Locale) -> list[str]:
    by_reason = defaultdict(list)
    for standing, mark in _marks(graded.book, Verdict.JE):
        if mark.awaits_judge:
            place = f"{_name(standing)} ({printable(mark.problem)})"
            by_reason[_reason(graded, standing, mark, locale)].append(place)
    if not by_reason:
        return []
    count = sum(map(len, by_reason.values()))
    title = Text(
        f"JUDGE ERROR: {count} mark{'s are' if count > 1 else ' is'} blank, not zero. "
        "Mend the cause and run this again.",
        f"채점 오류: 점수 {count}개를 0점이 아닌 빈칸으로 두었습니다. "
        "원인을 고치고 다시 실행하세요.",
    )
    lines = []
    for reason, places in list(by_reason.items())[:MOST_LISTED]:
        lines += [reason, f"  {_some(places)}"]
    lines += ["…"] * (len(by_reason) > MOST_LISTED)
    return [coloured(Verdict.JE, title.pick(locale)), *indented(lines)]


def _section(title: Text, rows: Sequence[Sequence[str]], rest: Path, locale: Locale) -> list[str]:
    if not rows:
        return []
    lines = table(rows[:MOST_LISTED])
    if (more := len(rows) - MOST_LISTED) > 0:
        where = printable(str(rest))
        lines.append(dim(Text(f"{more} more in {where}", f"외 {more}건: {where}").pick(locale)))
    return [bold(f"{title.pick(locale)} ({len(rows)})"), *indented(lines)]


def _marks(book: Gradebook, verdict: Verdict) -> Iterator[tuple[Standing, Mark]]:
    return ((it, mark) for it in book.standings for mark in it.marks if mark.verdict is verdict)


def _reason(graded: GradedClass, standing: Standing, mark: Mark, locale: Locale) -> str:
    return _one_line(graded.work_of(standing.student, mark.problem).result.message.pick(locale))


def _one_line(text: str) -> str:
    return clip(" ".join(printable(text).split()), _REASON_COLUMNS)


def _some(names: Sequence[str], most: int = 3) -> str:
    return ", ".join(names[:most]) + (f" +{len(names) - most}" if names[most:] else "")


def _name(standing: Standing) -> str:
    return _who(standing.student.id, standing.student.name)


def _who(id: str, name: str) -> str:
    """A long name is cut, but not the id."""
    both = _one_line(id if name in ("", id) else f"{id} {name}")
    return clip(both, max(_NAME_COLUMNS, width(id) + 1))


def _kept(mark: KeptMark | None) -> str:
    if not mark:
        return "–"
    return mark.verdict if mark.score is None else f"{mark.verdict} {round(mark.score, 2):g}"
