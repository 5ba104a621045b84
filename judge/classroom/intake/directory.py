"""Looking a sender up on the roster."""

import re
from collections.abc import Iterable

from msgspec import Struct

from judge.classroom.intake.layouts.model import Sender
from judge.classroom.intake.words import mentions, squashed
from judge.classroom.roster import Person, Roster
from judge.model.text import Text, printable

_SHORTEST_TELLING_ID = 4  # a shorter one turns up in names by chance, as in hw1


class Identity(Struct, frozen=True):
    people: tuple[Person, ...] = ()  # several for a group's work
    by_name: bool = False  # nothing but the name agrees
    suspects: tuple[Person, ...] = ()  # whom it might be, where that cannot be told
    note: Text = Text()


class _Index(dict[str, list[Person]]):
    def add(self, keys: Iterable[str], person: Person) -> None:
        for key in set(keys) - {""}:
            self.setdefault(key, []).append(person)

    def all(self, keys: Iterable[str]) -> list[Person]:
        return list({it.id: it for key in keys for it in self.get(key, ())}.values())


class Directory:
    def __init__(self, roster: Roster | None) -> None:
        self._lms = roster.sheet.lms if roster and roster.sheet else None
        self._ids, self._other_ids, self._lms_ids = _Index(), _Index(), _Index()
        self._names, self._groups = _Index(), _Index()
        for person in roster.people if roster else ():
            ids = [id for id in (person.id, *person.other_ids) if id != person.name]
            self._ids.add((id.casefold() for id in ids[:1] if id != person.lms_id), person)
            self._other_ids.add((key for id in ids for key in _id_keys(id)), person)
            self._lms_ids.add([person.lms_id], person)
            names = (person.name, *person.other_names)
            self._names.add((key for name in names for key in _name_keys(name)), person)
            self._groups.add(_group_keys(person.group), person)
        self._keys = self._other_ids.keys() | self._names.keys()

    def knows(self, label: str) -> bool:
        identity = self.identify(Sender(label=label), "")
        return bool(identity.people or identity.suspects)

    def identify(self, sender: Sender, layout: str) -> Identity:
        ids, named = self._in_text(sender)
        if not named and not ids and (group := self._groups.get(squashed(sender.name))):
            shown = printable(sender.name)
            return Identity(tuple(group), note=Text(f"handed in by {shown}", f"{shown}의 제출물"))
        if layout == self._lms:
            if known := self._lms_ids.get(sender.lms_id):
                return Identity(tuple(known))
            if layout == "canvas":  # its numbers hold in every course, so this is somebody else
                return Identity(suspects=tuple(named))
        stated = self._with_id(sender.id) or self._with_id(sender.email)
        if sender.label and len(ids) > 1 and all(_is_numbered_in(sender.label, it) for it in ids):
            return Identity(tuple(ids), note=Text("handed in as a group", "공동 제출물입니다"))
        if found := stated or ids:
            return _reconciled(found, named)
        return self._by_name(sender, named)

    def _by_name(self, sender: Sender, named: list[Person]) -> Identity:
        # A roster may list the LMS's own numbers, but they may also equal others by chance.
        numbered = self._with_id(sender.lms_id)
        if len(agreeing := [it for it in numbered if it in named]) == 1:
            return Identity(tuple(agreeing))
        if len(numbered) == 1 and not named:
            if sender.name and numbered[0].name and len(sender.lms_id) < _SHORTEST_TELLING_ID:
                return Identity(suspects=tuple(numbered))
            shown = printable(sender.name)
            note = Text(f"handed in under the name {shown}", f"제출자 이름: {shown}")
            return Identity(tuple(numbered), note=note if shown and numbered[0].name else Text())
        if len(named) == 1 and not _is_another_number(sender.id, named[0].id):
            return Identity(tuple(named), by_name=True)
        return Identity(suspects=tuple(named))

    def _with_id(self, id: str) -> list[Person]:
        return self._ids.get(id.casefold()) or next(
            filter(None, map(self._other_ids.get, _id_keys(id))), []
        )

    def _in_text(self, sender: Sender) -> tuple[list[Person], list[Person]]:
        """Those whose ids, and those whose names, the sender's label or name holds."""
        text = sender.label or sender.name
        if sender.label and (whole := self._ids.get(text.casefold())):
            return whole, []
        keys = [it.key for it in mentions(text, self._keys)]
        if sender.label:
            pieces = {squashed(piece) for piece in re.split(r"[\W_]+", text)}
            ids = [key for key in keys if len(key) >= _SHORTEST_TELLING_ID] or [
                key for key in keys if key in pieces
            ]
            return self._other_ids.all(ids), self._named(text, keys)
        # An LMS gives the whole name, though some sites put the student number beside it.
        ids = [key for key in keys if re.search(r"\d{5}", key)]
        return self._other_ids.all(ids), self._named(re.sub(r"\d{5,}", "", text), [squashed(text)])

    def _named(self, name: str, keys: list[str]) -> list[Person]:
        # A roster's 이서연 has no space at which to turn it round, but Moodle's 서연 이 has.
        return self._names.all([squashed(name), *keys]) or self._names.all(_name_keys(name))


def _is_numbered_in(label: str, person: Person) -> bool:
    return bool(re.search(r"\d{4}", person.id)) and person.id in label


def _reconciled(by_id: list[Person], by_name: list[Person]) -> Identity:
    """An id with a classmate's name beside it may be a slip of the finger."""
    agreeing = [it for it in by_id if it in by_name] if by_name else by_id
    if len(agreeing) == 1:
        return Identity(tuple(agreeing))
    return Identity(suspects=tuple({it.id: it for it in by_id + by_name}.values()))


def _id_keys(id: str) -> list[str]:
    """The exact spelling first. Spreadsheets drop leading zeros, and people drop hyphens."""
    key = squashed(id)
    return [key, key.replace("-", "").lstrip("0"), squashed(id.partition("@")[0])]


def _name_keys(name: str) -> list[str]:
    """With the family name at either end."""
    words = name.replace(",", " ").split()[:8]
    return [squashed("".join(words[cut:] + words[:cut])) for cut in range(len(words))]


def _group_keys(group: str) -> list[str]:
    forms = ("group{}", "team{}", "{}조", "{}팀") if group.isdecimal() else ("{}",)
    return [squashed(form.format(group)) for form in forms]


def _is_another_number(given: str, listed: str) -> bool:
    """Whether both are student numbers, so that the same name is likely a namesake's."""
    return all(re.search(r"\d{4}", id) for id in (given, listed)) and len(given) == len(listed)
