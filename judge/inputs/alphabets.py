"""Reading the letters that a string may have."""

import re

from judge.files.yaml_fields import Field, quote

_LARGEST_ALPHABET = 20_000
_SPAN = r"([^\W_])-([^\W_])"
_ADVICE = "list each character once, like a-z0-9 or '.#'"


def read_alphabet(field: Field) -> str:
    """Characters and spans such as a-z. A hyphen beside anything else is itself."""
    letters: dict[str, None] = {}
    text = field.text("a")
    if slip := _slip(text):
        field.complain(f"the alphabet {quote(text)} {slip}; {_ADVICE}")
        return "a"
    for first, last, single in re.findall(rf"(?s){_SPAN}|(.)", text):
        span = range(ord(first or single), ord(last or single) + 1)
        if not span or len(span) + len(letters) > _LARGEST_ALPHABET:
            field.complain(
                f"'alphabet' needs rising spans, of {_LARGEST_ALPHABET:,} letters at most"
            )
            return "a"
        letters.update(dict.fromkeys(map(chr, span)))
    alphabet = "".join(sorted(letters))
    if not alphabet or " " in alphabet or not alphabet.isprintable():
        field.complain("'alphabet' takes visible characters without spaces, like a-z0-9 or '.#'")
    return alphabet or "a"


def _slip(text: str) -> str:
    """Other notations, such as [a-z], a..z and lowercase, would pass for odd alphabets."""
    if re.fullmatch(rf"\[({_SPAN})+\]", text):
        return "would include the brackets"
    if re.fullmatch(rf"{_SPAN}(,{_SPAN})+", text):
        return "would include the comma"
    singles = re.sub(_SPAN, "", text)
    seen = set()
    for letter in singles:
        if letter in seen:
            return f"has {quote(letter)} twice"
        seen.add(letter)
    return ""
