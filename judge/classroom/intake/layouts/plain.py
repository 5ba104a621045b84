"""A folder or a file for each student, perhaps inside a folder for each problem."""

import re
from collections.abc import Callable
from functools import cache

from judge.classroom.intake.download import Item, is_hidden
from judge.classroom.intake.layouts.model import Listing, Parcel, Sender
from judge.classroom.intake.words import (
    COPY_SUFFIX,
    ProblemNames,
    split_extension,
    without_common_words,
)
from judge.model.text import Text

OWNERLESS = Text("nothing says whose it is", "누구의 파일인지 알 수 없습니다")
_NUMBER = re.compile(r"(?<![A-Za-z\d])[A-Za-z]?(\d{4}-\d{4,}|\d{5,})(?!\d)|\d{5,}")
_GAPS = " _-.()[]"
_HANDED_IN = re.compile(r"(?i)\.(pdf|hwpx?|docx?|ipynb|rar|7z|egg|alz|gz|tgz|tar|exe|class|jar)")


class PlainLayout:
    def __init__(
        self,
        problems: ProblemNames,
        is_program: Callable[[str], bool],
        is_on_roster: Callable[[str], bool],
    ) -> None:
        self.problems, self._is_program, self._is_on_roster = problems, is_program, is_on_roster
        self._label = cache(self._find_label)

    def wrapper(self, listing: Listing) -> str | None:
        """The folder that holds the whole class, as opposed to a class's only student."""
        folders = {path.partition("/")[0] for path, _ in listing if "/" in path}
        beside = (path for path, _ in listing if "/" not in path and self.is_work(path))
        if len(folders) != 1 or any(self._label(split_extension(path)[0]) for path in beside):
            return None
        [folder] = folders
        if self._is_on_roster(folder) or self._is_problem(folder):
            return None
        inside = {
            parts[1] if len(parts) > 2 else split_extension(parts[1])[0]
            for path, _ in listing
            if len(parts := path.split("/")) > 1
            and not is_hidden("/".join(parts[1:3]))
            and (len(parts) > 2 or self.is_work(path))
        }
        if self._is_by_problem([(path.partition("/")[2], it) for path, it in listing]):
            return folder
        if _NUMBER.match(folder) and len(inside) == 1:
            return None
        nameless = sum(not self._label(it) or self._is_only_problem_name(it) for it in inside)
        return folder if nameless * 2 < len(inside) else None

    def read(self, listing: Listing) -> tuple[str, list[Parcel]]:
        parcels = []
        for path, item in listing:
            top, _, rest = path.partition("/")
            if rest and self._is_problem(top):
                parcels.append(self._parcel(rest, item, top + "/"))
            else:
                parcels.append(self._parcel(path, item, ""))
        in_folders = sum("/" in path for path, _ in listing)
        return "folders" if in_folders * 2 >= len(listing) else "files", parcels

    def ownerless(self, item: Item) -> Parcel:
        return Parcel(item, refusal=item.flaw or OWNERLESS)

    def _parcel(self, path: str, item: Item, prefix: str) -> Parcel:
        top, _, rest = path.partition("/")
        stem, extension = (top, "") if rest else split_extension(top)
        label = self._label(stem)
        if not label or top.startswith("."):
            return self.ownerless(item)
        sender = _sender(label)
        name = rest if rest and not self.problems.mentions(stem) else path
        is_work = rest or self.is_work(path)
        is_sure = is_work or sender.id or (item.flaw and not extension)
        doubtful = not is_sure and not _HANDED_IN.fullmatch(extension)
        return Parcel(item, (sender,), prefix + name, doubtful=doubtful)

    def is_work(self, path: str) -> bool:
        return self._is_program(path) or path.lower().endswith(".zip")

    def _is_only_problem_name(self, stem: str) -> bool:
        return any(it.end - it.start == len(stem) for it in self.problems.mentions(stem))

    def _is_problem(self, folder: str) -> bool:
        return not self._label(folder) and bool(self.problems.mentions(folder))

    def _is_by_problem(self, listing: Listing) -> bool:
        """Whether these are folders for problems, with students' names inside."""
        pairs = {tuple(path.split("/")[:2]) for path, _ in listing if "/" in path}
        named = sum(
            self._is_problem(top) and bool(self._label(split_extension(it)[0])) for top, it in pairs
        )
        return named * 2 > len(pairs)

    def _find_label(self, stem: str) -> str:
        """The part of a name that says whose it is: `ann` in `ann_hide_and_seek-1`."""
        label = stem
        # With one problem, the 1 of `student-1` is not its name.
        found = [
            it for it in self.problems.mentions(stem) if len(it.key) > 2 or self.problems.count > 1
        ]
        if found:
            longest = max(found, key=lambda it: (len(it.key), it.start))
            before, after = stem[: longest.start], COPY_SUFFIX.sub("", stem[longest.end :])
            sides = [side for side in (before, after) if without_common_words(side)]
            known = [it for it in sides if _NUMBER.search(it) or self._is_on_roster(it)]
            label = " ".join(side.strip(_GAPS) for side in known or sides[:1])
            label = re.sub(r"(?i)[ _-]+(boj|백준|problem|문제|p|q)$", "", label)
        if without_common_words(label):
            return label
        return stem if self._is_on_roster(stem) else ""


def _sender(label: str) -> Sender:
    number = _NUMBER.search(label)
    if not number:
        return Sender(name=label, label=label)
    sides = (label[: number.start()], label[number.end() :])
    name = " ".join(filter(None, map(without_common_words, sides)))
    return Sender(id=number[0], name=name.replace("_", " "), label=label)
