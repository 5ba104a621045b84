"""Taking other students' names and ids out of a message."""

import re
import unicodedata
from collections.abc import Iterable

from judge.classroom.model import Student
from judge.model.text import Text

_MASK = Text("(another student)", "(다른 학생)")
# A shorter name or id cannot be told from an ordinary word, or from a count of days or points.
_TOO_SHORT = re.compile(r"\d{,3}|[a-z]{,2}|.")


class Classmates:
    def __init__(self, students: Iterable[Student]) -> None:
        everyone = {word for student in students for word in _identifiers(student)}
        # Longest first, so that a name is not mistaken for a shorter one inside it.
        self._words = sorted(everyone, key=lambda word: (-len(word), word))

    def masked(self, text: Text, reader: Student) -> Text:
        own = _identifiers(reader)
        return Text(self._masked(text.en, own, _MASK.en), self._masked(text.ko, own, _MASK.ko))

    def _masked(self, text: str, own: set[str], mask: str) -> str:
        if not text:
            return text
        text = unicodedata.normalize("NFC", text)
        lowered = text.lower()
        present = [word for word in self._words if word in lowered]
        if own.issuperset(present):
            return text
        # Only ASCII ends a word here, because Korean joins its particles to a name.
        pattern = rf"(?<![a-z0-9])(?:{'|'.join(map(re.escape, present))})(?![a-z0-9])"
        return re.sub(
            pattern, lambda found: found[0] if found[0].lower() in own else mask, text, flags=re.I
        )


def _identifiers(student: Student) -> set[str]:
    words = (student.id, student.name, student.slug, *student.other_ids)
    folded = (unicodedata.normalize("NFC", word).lower() for word in words)
    return {word for word in folded if not _TOO_SHORT.fullmatch(word)}
