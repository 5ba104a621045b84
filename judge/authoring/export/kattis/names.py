"""The format allows only ASCII in names."""

import re

from judge.model.problem import Problem

_LONGEST = 80


def short_name(problem: Problem) -> str:
    """A package's own name has lower-case letters and digits alone."""
    names = (problem.id, *problem.aliases, problem.title.en)
    return next(filter(None, (re.sub("[^a-z0-9]", "", name.lower()) for name in names)), "problem")


def plain_name(name: str) -> str:
    """Empty if nothing of it is left."""
    return "-".join(re.findall("[A-Za-z0-9_]+", name))[:_LONGEST]


def numbered(names: list[str]) -> list[str]:
    """Names that sort in the order given."""
    digits = len(str(len(names)))
    return [f"{n:0{digits}}-{plain_name(name)}".rstrip("-") for n, name in enumerate(names, 1)]


def is_allowed(name: str) -> bool:
    """As one file's name, with no folder."""
    return bool(re.fullmatch(r"\w[\w.-]*", name, re.ASCII))
