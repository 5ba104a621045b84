"""What a builder aims for. The description has the last word."""

from functools import cached_property

from judge.inputs import shapes
from judge.inputs.chance import Chance
from judge.inputs.graph_shapes import GRAPH_SHAPES
from judge.inputs.outline import Outline
from judge.inputs.rules import Value


class Style:
    """Random, across magnitudes and shapes."""

    def __init__(
        self,
        outline: Outline,
        seed: int | str,
        size: float | None = None,
        shape: str | None = None,
        largest: bool = False,
    ) -> None:
        self.outline = outline
        self.chance = Chance(seed)
        self.size = size
        self.shape = shape
        self.largest = largest
        self.previous: int | None = None  # the last value that is not a count
        # Long inputs of small values, with many ties, find other bugs than uniform ones.
        self.value_size = size
        if size is None and not shape and not self.chance.below(6):
            self.value_size = self.chance.below(8) / 16

    def count(self, value: Value, low: int, high: int) -> int:
        if self.largest:
            return shapes.clamp(1, low, high) if value.name in self.outline.cases else high
        if self.size is not None:
            return self.chance.between(*shapes.narrowed(low, high, self.size))
        return shapes.telling_number(self.chance, low, high)

    def number(self, value: Value, low: int, high: int) -> int:
        if self.shape in ("lowest", "highest"):
            return low if self.shape == "lowest" else high
        if self.shape or value.choices:
            return self.chance.between(low, high)
        return shapes.telling_number(self.chance, *self.window(low, high), self.previous)

    def window(self, low: int, high: int) -> tuple[int, int]:
        if self.value_size is None:
            return low, high
        return shapes.narrowed(low, high, self.value_size)

    def letters(self, alphabet: str) -> tuple[int, int]:
        last = len(alphabet) - 1
        return (0, 1) if last > 1 and self._has_two_letters else self.window(0, last)

    @cached_property
    def _has_two_letters(self) -> bool:
        """Strings over many letters seldom match or overlap, so some inputs use only two."""
        return not self.shape and not self.chance.below(4)

    def array_shape(self) -> str:
        return self._shape_among(shapes.ARRAY_SHAPES)

    def graph_shape(self) -> str:
        return self._shape_among(GRAPH_SHAPES)

    def _shape_among(self, choices: tuple[str, ...]) -> str:
        if self.shape:
            return self.shape if self.shape in choices else "random"
        return self.chance.pick(choices) if self.chance.below(4) else "random"


class Corner(Style):
    """Counts and values at named places. `values` is a series of places, used in a cycle."""

    def __init__(
        self,
        outline: Outline,
        counts: str,
        values: str,
        array: str = "random",
        graph: str = "path",
        aims: dict[str, str] | None = None,
    ) -> None:
        super().__init__(outline, f"{counts} {values}", shape=array)
        self.counts = counts
        self.places = values.split()
        self.graph = graph
        self.aims = aims or {}
        sizes = outline.counts - outline.cases
        self.first_count = next((name for name in outline.values if name in sizes), "")
        self.turns = {
            name: turn
            for turn, name in enumerate(n for n in outline.values if n not in outline.counts)
        }

    def count(self, value: Value, low: int, high: int) -> int:
        place = self.counts
        if place == "first-small":
            place = "one" if value.name in {self.first_count, *self.outline.cases} else "high"
        elif place in ("one-large", "many-small"):
            is_cases = value.name in self.outline.cases
            place = "high" if is_cases == (place == "many-small") else "one"
        return self._at(self.aims.get(value.name, place), low, high)

    def number(self, value: Value, low: int, high: int) -> int:
        place = self.places[self.turns.get(value.name, 0) % len(self.places)]
        return self._at(self.aims.get(value.name, place), low, high)

    def graph_shape(self) -> str:
        return self.graph

    def _at(self, place: str, low: int, high: int) -> int:
        if place == "any":
            return self.chance.between(low, high)
        middle = (low + high) // 2
        last = middle if self.previous is None else self.previous
        places = {"low": low, "low+1": low + 1, "high": high, "high-1": high - 1}
        places |= {"same": last, "next": last + 1, "before": last - 1}
        places |= {"zero": 0, "one": 1, "two": 2, "few": max(low + 2, 5)}
        return shapes.clamp(places[place], low, high)


# Counts, values, the shape of arrays and the shape of graphs. Few are large, as each is a test.
CORNERS = (
    ("low", "low", "lowest", "path"),
    ("one", "high", "highest", "path"),
    ("one", "low high", "lowest", "path"),
    ("one", "high low", "highest", "path"),
    ("one", "zero", "equal", "path"),
    ("two", "same", "equal", "path"),
    ("two", "next", "sorted", "path"),
    ("two", "before", "reversed", "star"),
    ("few", "low+1", "negative", "star"),
    ("few", "high-1", "edges", "binary"),
    ("few", "low next", "lowest", "path"),
    ("few", "high before", "highest", "star"),
    ("first-small", "any", "edges", "star"),
    ("one-large", "low", "lowest", "star"),
    ("one-large", "high", "highest", "path"),
    ("one-large", "low high", "sorted", "binary"),
    ("one-large", "high low", "reversed", "broom"),
    ("many-small", "any", "random", "random"),
    ("high", "any", "random", "random"),
)
