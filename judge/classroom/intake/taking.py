"""The steps of taking a download in, in order."""

import hashlib
import tempfile
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from pathlib import Path, PurePosixPath

import msgspec

from judge import __version__
from judge.classroom.intake.choice import Choice, Chooser, Outcome
from judge.classroom.intake.directory import Directory
from judge.classroom.intake.download import DOWNLOAD_LIMITS, is_hidden, open_download
from judge.classroom.intake.layouts import recognise
from judge.classroom.intake.layouts.model import Parcel
from judge.classroom.intake.layouts.plain import PlainLayout
from judge.classroom.intake.sources import SourcesFolder
from judge.classroom.intake.students import Delivery, deliveries
from judge.classroom.intake.unpacking import STUDENT_LIMITS, unpack_work
from judge.classroom.intake.words import ProblemNames
from judge.classroom.model import Handin, Intake, Leftover
from judge.classroom.roster import Roster
from judge.files.archives import NEEDS_UTF8, past_limits
from judge.grading.progress import Progress, ignore_progress
from judge.languages.table import LanguageTable
from judge.model.errors import InputError
from judge.model.problem import Problem
from judge.model.text import Text

_UNPACKING = Text("Unpacking submissions", "제출물 푸는 중")


def take_in(
    source: Path,
    problems: Sequence[Problem],
    languages: LanguageTable,
    sources_dir: Path,
    *,
    roster: Roster | None = None,
    pattern: str | None = None,
    encoding: str | None = None,
    ignore: Sequence[Path] = (),
    progress: Progress = ignore_progress,
) -> Intake:
    """Bring `sources_dir` up to date with the download, and say what to grade for whom.

    Raises InputError if the download as a whole is unusable. One student's mess is a value.
    """
    if source.resolve().is_relative_to(sources_dir.resolve()):
        raise InputError(
            f"{source} lies in {sources_dir}, which is rewritten; choose another --out"
        )
    chooser, directory = Chooser(problems, languages), Directory(roster)
    is_program = _program_test(languages)
    with open_download(source, encoding, [*ignore, sources_dir]) as items:
        # One student's huge file is refused by itself, so it does not count here.
        size = sum(item.size for item in items if item.size <= STUDENT_LIMITS.size)
        if excess := past_limits(0, size, DOWNLOAD_LIMITS):
            raise InputError(f"{source}: {excess.en}")
        plain = PlainLayout(chooser.names, is_program, directory.knows)
        layout, parcels = recognise(items, plain, pattern)
        everyone, leftovers = deliveries(parcels, layout, roster, directory, plain.is_work)
        if not any(delivery.parcels for delivery in everyone):
            raise InputError(_nobody(source, leftovers))

        def fill(parcels: list[Parcel], folder: Path) -> Outcome:
            return chooser.choose(folder, unpack_work(parcels, folder, encoding))

        rules = _digest(
            __version__,
            encoding,
            list(languages),
            [(it.id, it.aliases, it.title, it.languages) for it in problems],
        )
        handins: list[Handin] = []
        try:
            sources = SourcesFolder(sources_dir)
            sources.keep_only({delivery.student.slug for delivery in everyone})
            for done, delivery in enumerate(everyone):
                progress(_UNPACKING, done, len(everyone))
                student = delivery.student
                fingerprint = _digest(rules, [_facts(it) for it in delivery.parcels])
                outcome = sources.update(student.slug, fingerprint, partial(fill, delivery.parcels))
                handins += _handins(delivery, problems, outcome.choices, sources_dir)
                leftovers += (Leftover(name, why, student) for name, why in outcome.leftovers)
            sources.compact()
        except OSError as error:
            raise InputError(f"{error.filename or sources_dir}: {error.strerror}") from error
        except UnicodeEncodeError as error:
            raise InputError(f"{source}: {NEEDS_UTF8.en}") from error
    progress(_UNPACKING, len(everyone), len(everyone))
    students = tuple(it.student for it in everyone)
    return Intake(layout, students, _with_doubts(handins, everyone), tuple(leftovers))


def guess_problems(
    source: Path,
    candidates: Sequence[Problem],
    languages: LanguageTable | None = None,
    *,
    pattern: str | None = None,
    encoding: str | None = None,
    ignore: Sequence[Path] = (),
) -> list[Problem]:
    """Those that some student's program names, in the order given."""
    names, is_program = ProblemNames(candidates), _program_test(languages or LanguageTable({}))
    named: set[str] = set()
    with open_download(source, encoding, ignore) as items:
        # The layout takes off the LMS's own numbers, one of which may be a problem's alias.
        _, parcels = recognise(items, PlainLayout(names, is_program, lambda _: False), pattern)
        for name in {name for parcel in parcels for name in _names_in(parcel, encoding)}:
            if is_program(name) and len(found := names.in_path(name)) == 1:
                named |= found
    return [problem for problem in candidates if problem.id in named]


def _names_in(parcel: Parcel, encoding: str | None) -> list[str]:
    if not parcel.senders or parcel.refusal or is_hidden(parcel.name):
        return []
    if not parcel.name.lower().endswith(".zip"):
        return [parcel.name]
    with tempfile.TemporaryDirectory(prefix="classjudge-") as folder:
        return [file.name for file in unpack_work([parcel], Path(folder), encoding)]


def _program_test(languages: LanguageTable) -> Callable[[str], bool]:
    is_known = cache(lambda suffix: bool(languages.of_file("a" + suffix)))
    return lambda name: is_known(PurePosixPath(name).suffix)


def _nobody(source: Path, leftovers: list[Leftover]) -> str:
    if not leftovers:
        return f"{source} holds no submissions"
    return (
        f"{source} holds no student's work ({leftovers[0].name}: {leftovers[0].reason.en}); "
        "give each student a folder or a file, or describe the names with a pattern"
    )


def _facts(parcel: Parcel) -> tuple[object, ...]:
    item = parcel.item
    content = item.name, item.size, item.version, item.flaw
    return *content, parcel.name, parcel.late, parcel.submitted, parcel.refusal


def _digest(*facts: object) -> str:
    return hashlib.sha256(msgspec.json.encode(facts)).hexdigest()[:32]


def _with_doubts(handins: Sequence[Handin], everyone: Sequence[Delivery]) -> tuple[Handin, ...]:
    suspects = {it.student.id: it.suspects for it in everyone}
    claimed = {
        (person.id, handin.problem)
        for handin in handins
        if handin.path or handin.refusal
        for person in suspects[handin.student.id]
    }
    return tuple(
        msgspec.structs.replace(it, in_doubt=True)
        if not it.path and (it.student.id, it.problem) in claimed
        else it
        for it in handins
    )


def _handins(
    delivery: Delivery, problems: Sequence[Problem], choices: Sequence[Choice], sources_dir: Path
) -> Iterator[Handin]:
    home = sources_dir / delivery.student.slug
    for problem, choice in zip(problems, choices, strict=True):
        yield Handin(
            student=delivery.student,
            problem=problem.id,
            path=None if choice.path is None else home / choice.path,
            name=choice.name,
            refusal=choice.refusal,
            late=choice.late,
            submitted=choice.submitted,
            notes=tuple(dict.fromkeys((*delivery.notes, *choice.notes))),
        )
