"""All that one description offers. Modules load on first use, since grading needs few."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

from judge.files.yaml_fields import quote, suggest
from judge.inputs.expressions import Expression
from judge.inputs.rules import Graph, Record, Violation, all_steps, all_values
from judge.model.errors import FileMistakes, InputError, Mistake
from judge.model.text import printable

if TYPE_CHECKING:
    from judge.inputs.outline import Outline
    from judge.inputs.rules import Step
    from judge.inputs.styles import Style


class Description:
    def __init__(self, steps: tuple[Step, ...], file: str) -> None:
        self.steps = steps
        self.file = file

    def validate(self, data: bytes) -> Violation | None:
        """The first rule that the input breaks."""
        from judge.inputs.reading import validate

        return validate(self.steps, data)

    def generate(
        self,
        seed: int | str,
        fixed: Mapping[str, str] | None = None,
        size: float | None = None,
        shape: str | None = None,
        largest: bool = False,
    ) -> bytes:
        """A random valid input. Raises InputError if there is none.

        `fixed` holds values to a number or a range: {"N": "1000", "A": "1..9"}.
        `size`, from 0 to 1, caps the magnitude of counts and values.
        `shape`, one of `shapes`, is that of every array, string or graph.
        `largest` puts the counts that are not fixed at their greatest, in a single case.
        """
        from judge.inputs.styles import Style

        if shape is not None and shape not in self.shapes:
            raise InputError(f"{quote(shape)} is not a shape; {suggest(shape, self.shapes)}")
        if size is not None and not 0 <= size <= 1:
            raise InputError(f"the size must be from 0 to 1, not {size}")
        return self._build(Style(self._outline, seed, size, shape, largest), fixed or {})

    def boundaries(self) -> list[bytes]:
        """Distinct corner inputs, always the same ones, with the large ones last."""
        from judge.inputs.styles import CORNERS, Corner

        found: dict[bytes, None] = {}
        failures = []
        for corner in CORNERS:
            try:
                found[self._build(Corner(self._outline, *corner), {})] = None
            except _Unsatisfied as failure:
                failures.append(failure)
                if not found and len(failures) == 2:
                    raise
        return list(found)

    def small_boundaries(self, most_bytes: int) -> tuple[list[bytes], bool]:
        """The corners up to that size, and whether there are larger ones, which are not built."""
        from judge.inputs.building import ROW_COST, Builder, Oversized, Stuck
        from judge.inputs.styles import CORNERS, Corner
        from judge.inputs.writing import write

        found: dict[bytes, None] = {}
        larger = False
        for corner in CORNERS:
            builder = Builder(Corner(self._outline, *corner), most=most_bytes * ROW_COST)
            try:
                found[write(self.steps, builder.block(self.steps))] = None
            except Oversized:
                larger = True
            except Stuck:
                continue
        small = [data for data in found if len(data) <= most_bytes]
        return small, larger or len(small) < len(found)

    def simpler(self, data: bytes) -> Iterator[bytes]:
        """Valid, strictly simpler inputs, boldest first. None for an invalid input.

        To shrink, take the first that still fails and start again from it.
        """
        from judge.inputs.shrinking import simpler

        for record in self._records([data]):
            yield from simpler(self._outline, record)

    def neighbours(self, data: bytes, seed: int | str) -> Iterator[bytes]:
        """Distinct valid inputs, each one change away. The stream may be very long."""
        from judge.inputs.mutating import neighbours

        for record in self._records([data]):
            yield from neighbours(self._outline, record, seed)

    def unreached_bounds(self, inputs: Iterable[bytes]) -> list[str]:
        """Attainable bounds that no valid input has, like "N = 200000" or "R = N"."""
        from judge.inputs.reach import unreached

        return unreached(self._outline, self._records(inputs))

    @cached_property
    def variables(self) -> dict[str, tuple[int, int]]:
        """The least and greatest value of each single integer outside any repeat."""
        from judge.inputs.reach import extremes

        return extremes(self._outline)

    @cached_property
    def shapes(self) -> tuple[str, ...]:
        """Those that make a difference to this description."""
        from judge.inputs.graph_shapes import GRAPH_SHAPES
        from judge.inputs.shapes import ARRAY_SHAPES

        found = ["random", "lowest", "highest"]
        if any(isinstance(step, Graph) for step in all_steps(self.steps)):
            found += GRAPH_SHAPES
        if any(value.size or value.alphabet for value in all_values(self.steps)):
            found += ARRAY_SHAPES
        return tuple(dict.fromkeys(found))

    @cached_property
    def _outline(self) -> Outline:
        from judge.inputs.outline import Outline

        return Outline(self.steps)

    def _records(self, inputs: Iterable[bytes]) -> Iterator[Record]:
        from judge.inputs.reading import Invalid, read

        for data in inputs:
            with suppress(Invalid):
                yield read(self.steps, data)

    def _build(self, style: Style, fixed: Mapping[str, str]) -> bytes:
        from judge.inputs.building import Builder, Oversized, Stuck
        from judge.inputs.writing import write

        ranges = {name: self._fixed_range(name, text) for name, text in fixed.items()}
        try:
            return write(self.steps, Builder(style, ranges).block(self.steps))
        except (Stuck, Oversized) as error:
            given = ", ".join(f"{name}={text}" for name, text in fixed.items())
            message = printable(f"with {given}: {error}" if given else str(error))
            kind = _Unsatisfied if isinstance(error, Stuck) else FileMistakes
            raise kind([Mistake(self.file, error.line, message)]) from None

    def _fixed_range(self, name: str, text: str) -> tuple[int, int]:
        values = self._outline.values
        setting = printable(f"cannot set {quote(name)} to {quote(text)}")
        if name not in values:
            raise InputError(f"{setting}: the input has no such value; {suggest(name, values)}")
        value = values[name]
        if value.choices:
            if text not in value.choices:
                raise InputError(f"{setting}; {suggest(text, value.choices)}")
            return value.choices.index(text), value.choices.index(text)
        try:
            ends = [Expression(part.strip()) for part in text.split("..", 1)]
            low, high = value._replace(low=ends[0], high=ends[-1]).bounds({})
        except ValueError:
            low, high = 1, 0
        if low > high:
            what = "a length" if value.alphabet else "a number"
            raise InputError(f"{setting}; give {what} or a range, like 1000 or 1..10")
        least = low if value.low.names else value._replace(high=value.low).bounds({})[0]
        most = high if value.high.names else value._replace(low=value.high).bounds({})[1]
        if low < least or high > most:
            raise InputError(f"{setting}: its range is {value.low.text}..{value.high.text}")
        return low, high


class _Unsatisfied(FileMistakes):
    """No valid input was found in one style."""
