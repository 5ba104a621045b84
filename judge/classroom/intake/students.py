"""The class: everyone on the roster and every other sender, each with their files."""

import hashlib
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from msgspec import Struct

from judge.classroom.intake.directory import Directory, Identity
from judge.classroom.intake.download import is_hidden
from judge.classroom.intake.layouts.model import Parcel, Sender
from judge.classroom.intake.layouts.plain import OWNERLESS
from judge.classroom.intake.words import squashed, without_common_words
from judge.classroom.model import Leftover, Student
from judge.classroom.roster import Person, Roster
from judge.files.archive_names import portable
from judge.model.text import Text, printable

# This may reach a student's feedback, so it names nobody.
_UNMATCHED = Text(
    "it could not be matched to one student", "제출자를 한 명으로 확정하지 못했습니다"
)


class Delivery(Struct):
    """All that one student handed in."""

    student: Student
    parcels: list[Parcel] = []
    notes: list[Text] = []
    suspects: tuple[Person, ...] = ()  # whose it may be, where that cannot be told


def deliveries(
    parcels: list[Parcel],
    layout: str,
    roster: Roster | None,
    directory: Directory,
    is_work: Callable[[str], bool],
) -> tuple[list[Delivery], list[Leftover]]:
    """In the roster's order, and then by id."""
    sent: dict[Sender, list[Parcel]] = {}
    for parcel in parcels:
        for sender in parcel.senders:
            sent.setdefault(sender, []).append(parcel)
    identities = {sender: directory.identify(sender, layout) for sender in sent}
    _withdraw_contested(identities, {s for s in sent if any(is_work(p.name) for p in sent[s])})

    listed = {it.id: Delivery(_listed(it)) for it in (roster.people if roster else ())}
    strangers: dict[tuple[str, ...], list[Sender]] = {}
    for sender, identity in identities.items():
        for person in identity.people:
            listed[person.id].parcels += sent[sender]
            listed[person.id].notes += filter(None, [identity.note])
        if not identity.people:
            strangers.setdefault(_likeness(sender), []).append(sender)

    leftovers = [_unowned(it) for it in parcels if not it.senders and not is_hidden(it.item.name)]
    others = []
    for id, senders in _with_ids(list(strangers.values()), listed, layout):
        theirs = [parcel for sender in senders for parcel in sent[sender]]
        if all(parcel.doubtful for parcel in theirs):
            leftovers += map(_unowned, theirs)
            continue
        delivery = Delivery(Student(id, senders[0].name, "", on_roster=roster is None), theirs)
        others.append(delivery)
        if suspects := identities[senders[0]].suspects:
            delivery.notes.append(_UNMATCHED)
            leftovers.append(Leftover(printable(theirs[0].item.name), _doubt(suspects)))
            delivery.suspects = suspects
    everyone = [*listed.values(), *sorted(others, key=lambda it: _natural(it.student.id))]
    _give_slugs(everyone)
    return everyone, leftovers


def _listed(person: Person) -> Student:
    others = dict.fromkeys(
        id for id in (person.lms_id, *person.other_ids) if id and id != person.id
    )
    return Student(person.id, person.name, "", other_ids=tuple(others))


def _likeness(sender: Sender) -> tuple[str, ...]:
    """Senders that are alike in this are one person, whatever else their files are called."""
    if sender.label:
        return (sender.id, squashed(sender.name)) if sender.id else ("", _bare(sender.label))
    return (sender.lms_id or sender.id or sender.email or sender.name,)


def _bare(label: str) -> str:
    return without_common_words(label) or label


def _withdraw_contested(identities: dict[Sender, Identity], working: set[Sender]) -> None:
    """Where two people answer to one name on the roster, the name alone proves nothing."""
    claims: dict[str, set[tuple[str, ...]]] = {}
    for sender, identity in identities.items():
        if len(identity.people) == 1 and (sender in working or not sender.label):
            claims.setdefault(identity.people[0].id, set()).add(_likeness(sender))
    for sender, identity in identities.items():
        if identity.by_name and len(claims.get(identity.people[0].id, ())) > 1:
            identities[sender] = Identity(suspects=identity.people)


def _with_ids(
    strangers: list[list[Sender]], listed: dict[str, Delivery], layout: str
) -> Iterator[tuple[str, list[Sender]]]:
    def usual(sender: Sender) -> str:
        return sender.id or sender.email or sender.lms_id or _bare(sender.name)

    uses = Counter(usual(senders[0]) for senders in strangers)
    taken = set(listed)
    for senders in strangers:
        id = usual(senders[0])
        if uses[id] > 1 or id in taken:
            id = senders[0].label or f"{layout}-{id}"
        while id in taken:
            id += "+"
        taken.add(id)
        yield id, senders


def _unowned(parcel: Parcel) -> Leftover:
    return Leftover(printable(parcel.item.name), parcel.item.flaw or parcel.refusal or OWNERLESS)


def _doubt(suspects: Sequence[Person]) -> Text:
    listed = printable(", ".join(f"{it.name} ({it.id})" for it in suspects[:6]))
    return Text(
        f"it may belong to {listed}, but that is not certain, so it has a row of its own",
        f"{listed}의 제출물일 수 있으나 확실하지 않아 별도의 행으로 채점했습니다",
    )


def _natural(id: str) -> list[str]:
    return [piece.zfill(20) if piece.isdecimal() else piece for piece in re.split(r"(\d+)", id)]


def _give_slugs(everyone: list[Delivery]) -> None:
    slugs = [_slug(it.student) for it in everyone]
    uses = Counter(slug.casefold() for slug in slugs)
    for delivery, slug in zip(everyone, slugs, strict=True):
        student = delivery.student
        if uses[slug.casefold()] > 1:
            slug += "." + hashlib.sha256(student.id.encode()).hexdigest()[:8]
        delivery.student = Student(
            student.id, student.name, slug, student.on_roster, student.other_ids
        )


def _slug(student: Student) -> str:
    is_named = squashed(student.id) in squashed(student.name) and not student.id.isdecimal()
    is_named |= squashed(student.name) in squashed(student.id)
    words = re.findall(r"[\w-]+", student.id if is_named else f"{student.id} {student.name}")
    return portable("_".join(words)[:48].strip("-") or "student")
