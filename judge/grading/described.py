"""Inputs drawn from a problem's description, and its rulings on others, kept in the cache."""

from collections.abc import Callable, Iterable
from functools import cached_property
from pathlib import Path

from judge import inputs
from judge.cache import Cache, Digest, key_of
from judge.model.limits import KB
from judge.model.nodes import Node, Scalar, Sequence

_QUICK_TO_VALIDATE = 2 * KB  # quicker than looking the ruling up


class Described:
    def __init__(self, cache: Cache, node: Node, file: str) -> None:
        self._cache, self._node = cache, node
        self.description = inputs.describe(node, file)

    def random(self, seed: int) -> Digest:
        [digest] = self._drawn(f"random {seed}", lambda: [self.description.generate(seed)])
        return digest

    def boundaries(self) -> list[Digest]:
        return self._drawn("boundaries", self.description.boundaries)

    def violation(self, input: Digest) -> str:
        """The first rule that the input breaks, with its line and value. Empty if it is valid."""
        path = self._cache.path(input)
        if path.stat().st_size <= _QUICK_TO_VALIDATE:
            return self._validate(path)
        key = key_of("violation", self._identity, input)
        found = self._cache.recall(key, str)
        if found is None:
            found = self._validate(path)
            self._cache.remember(key, found)
        return found

    def _validate(self, path: Path) -> str:
        return str(self.description.validate(path.read_bytes()) or "")

    def _drawn(self, what: str, draw: Callable[[], Iterable[bytes]]) -> list[Digest]:
        key = key_of("drawn", self._identity, what)
        known = self._cache.recall(key, list[Digest])
        if known and all(map(self._cache.has, known)):
            return known
        digests = [self._cache.hold(data) for data in draw()]
        for digest in digests:
            self._cache.keep(digest)
        self._cache.remember(key, digests)
        return digests

    @cached_property
    def _identity(self) -> Digest:
        """The description, wherever it stands in its file, and the code that interprets it."""
        code = [path.read_bytes() for path in sorted(Path(inputs.__file__).parent.glob("*.py"))]
        return key_of(_wording(self._node), code)


def _wording(node: Node) -> object:
    if isinstance(node, Scalar):
        return ascii(node.text), node.quoted
    if isinstance(node, Sequence):
        return [_wording(item) for item in node.items]
    return {"entries": [(_wording(key), _wording(value)) for key, value in node.entries]}
