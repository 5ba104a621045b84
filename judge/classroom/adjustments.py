"""Late penalties, extensions and overrides: from a raw score to the one that counts."""

import math
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta, tzinfo
from typing import NamedTuple

from msgspec import Struct

from judge.classroom.model import Adjustment, Handin
from judge.model.text import Text

DIGITS = 4

Place = tuple[str, str]  # a student's id and a problem's


class Penalty(Struct, frozen=True):
    """In per cent of a problem's points."""

    flat: float = 0
    per_day: float = 0
    cap: float = 100

    def after(self, days: int) -> float:
        return min(self.flat + self.per_day * days, self.cap) if days else 0


class Extension(Struct, frozen=True):
    until: datetime | None  # None forgives any lateness
    reason: str


class Override(Struct, frozen=True):
    score: float
    reason: str


class Adjusted(NamedTuple):
    score: float | None
    late: bool
    adjustments: tuple[Adjustment, ...]


class Policy(Struct, frozen=True, kw_only=True):
    due: datetime | None = None
    zone: tzinfo = UTC  # of the times that state none
    penalty: Penalty = Penalty()
    extensions: dict[Place, Extension] = {}
    overrides: dict[Place, Override] = {}

    def apply(self, handin: Handin, raw: float | None, max_score: float) -> Adjusted:
        place = handin.student.id, handin.problem
        score, adjustments = raw, []
        extension = self.extensions.get(place)
        if extension:
            adjustments.append(Adjustment(_extended(extension), None if raw is None else 0.0))
        days = self._days_late(handin, extension)
        if percent := self.penalty.after(days):
            score = None if raw is None else round(max(raw - max_score * percent / 100, 0), DIGITS)
            timed = bool(handin.submitted and (extension or self.due))
            adjustments.append(Adjustment(_penalised(days, timed, percent), _change(raw, score)))
        if override := self.overrides.get(place):
            reason = Text("override: ", "점수 직접 지정: ") + Text(override.reason)
            adjustments.append(Adjustment(reason, _change(score, override.score)))
            score = override.score
        return Adjusted(score, days > 0, tuple(adjustments))

    def warnings(self, handins: Sequence[Handin]) -> list[Text]:
        if not self.due or any(handin.submitted for handin in handins):
            return []
        return [
            Text(
                "the download does not say when work came in, so 'due' has no effect",
                "제출 시각이 없는 다운로드여서 'due'는 적용되지 않습니다",
            )
        ]

    def _days_late(self, handin: Handin, extension: Extension | None) -> int:
        """A day counts once it has begun. A marker with no time counts as one."""
        if not handin.path and not handin.refusal:
            return 0
        due = extension.until if extension else self.due
        if due and handin.submitted:
            delay = self._instant(handin.submitted) - self._instant(due)
            return max(math.ceil(delay / timedelta(days=1)), 0)
        return int(handin.late and not extension)

    def _instant(self, moment: datetime) -> datetime:
        zoned = moment.replace(tzinfo=moment.tzinfo or self.zone, microsecond=0)
        return zoned.astimezone(UTC)  # within one zone, Python would subtract clock readings


def _change(before: float | None, after: float | None) -> float | None:
    return None if before is None or after is None else round(after - before, DIGITS)


def _extended(extension: Extension) -> Text:
    text = Text("extension", "기한 연장")
    if extension.until:
        until = f"{extension.until:%Y-%m-%d %H:%M}"
        text += Text(f" until {until}", f"({until}까지)")
    return text + Text(f": {extension.reason}") if extension.reason else text


def _penalised(days: int, timed: bool, percent: float) -> Text:
    if not timed:
        return Text(f"marked late: {percent:g}% off", f"지각 제출: {percent:g}% 감점")
    return Text(
        f"{days} day{'s' * (days > 1)} late: {percent:g}% off", f"{days}일 지각: {percent:g}% 감점"
    )
