"""Reading the `input` of a problem.yaml into steps."""

from __future__ import annotations

import keyword
import re
from typing import TYPE_CHECKING

from judge.files.yaml_fields import Field, quote, suggest
from judge.inputs.alphabets import read_alphabet
from judge.inputs.expressions import Expression
from judge.inputs.functions import MOST_BITS
from judge.inputs.rules import ORDERS, Graph, Line, Repeat, Total, Value, all_values

if TYPE_CHECKING:
    from judge.inputs.rules import Step

_KINDS = {
    "range": ("decimals",),
    "choice": (),
    "length": ("alphabet",),
    "permutation": ("from",),
}
_ARRAY_KEYS = ("order", "distinct", "one_per_line")
VALUE_KEYS = (*_KINDS, "decimals", "alphabet", "from", "count", *_ARRAY_KEYS, "where", "when")
GRAPH_KEYS = ("graph", "edges", "from", "with", "connected", "simple", "directed", "acyclic")
TREE_KEYS = ("tree", "from", "with")
REPEAT_KEYS = ("repeat", "of", "index", "total", "distinct", "where")
_RANGE_ADVICE = "needs a range with two dots, like 1..100 or 0..N-1"


def parse_steps(field: Field) -> tuple[Step, ...]:
    """Mistakes are recorded in the field; the steps are usable only if there are none."""
    return _Parser().steps(field)


class _Parser:
    def __init__(self) -> None:
        self.visible: dict[str, str] = {}  # name: "number", "text" or "list"
        self.lines: dict[str, int] = {}
        self.keys = 0

    def key(self) -> str:
        self.keys += 1
        return f"_{self.keys}"

    def steps(self, field: Field) -> tuple[Step, ...]:
        items = field.items()
        if field.is_list and not items:
            field.complain(f"{field.label} is empty; describe a line, like - N: 1..100")
        steps: list[Step] = []
        for item in items:
            if not item.is_mapping or not item.entries():
                item.complain(
                    "describe a line as 'name: range' pairs, with a plain space after each colon, "
                    "like - N: 1..100"
                )
            elif item["repeat"] or item["of"]:
                steps.append(self.repeat(item))
                if item["where"]:
                    steps.append(Line(item["where"].line, (), self.optional(item["where"])))
            elif item["tree"] or item["graph"]:
                steps.append(self.graph(item))
            else:
                steps.append(self.line(item))
        return tuple(steps)

    def line(self, item: Field) -> Line:
        values: list[Value] = []
        for entry in item.entries():
            if values and _is_stray(entry):
                last = values[-1].name
                entry.complain(
                    f"'{entry.name}' would be a value of its own; to describe {last}, "
                    f"write {last}: {{range: ..., {entry.name}: ...}}"
                )
            elif entry.name != "where":
                values.append(self.value(entry))
                self.declare(entry, values[-1].name, _type_of(values[-1]))
        if len(values) > 1 and any(value.one_per_line for value in values):
            item.complain("an array with 'one_per_line' needs a list item of its own")
        return Line(item.line, tuple(values), self.optional(item["where"]))

    def repeat(self, item: Field) -> Repeat:
        item.mapping(REPEAT_KEYS)
        size = self.number(item.require("repeat", "T"))
        limits = [self.number(entry) for entry in item["total"].entries()]
        if counter := item["index"].text():
            self.declare(item["index"], counter, "number")
        steps = self.steps(item.require("of", "[{A: 1..100}]"))
        totals = tuple(
            Total(self.key(), self.number(entry, entry.name), limit)
            for entry, limit in zip(item["total"].entries(), limits, strict=True)
        )
        self.visible.pop(counter, None)
        self.lines.pop(counter, None)
        self.visible.update({value.name: "list" for value in all_values(steps)})
        own = [v.name for s in steps if isinstance(s, Line) for v in s.values if not v.size]
        distinct = tuple(name.text() for name in item["distinct"].one_or_more())
        if set(distinct) - set(own):
            item["distinct"].complain(
                f"'distinct' lists single values of a row: [{', '.join(own)}]"
            )
        return Repeat(item.line, self.key(), size, steps, counter, totals, distinct)

    def graph(self, item: Field) -> Graph:
        tree = bool(item["tree"])
        item.mapping(TREE_KEYS if tree else GRAPH_KEYS)
        nodes = self.number(item["tree" if tree else "graph"])
        if tree:
            size = self.number(item["tree"], f"({nodes.text}) - 1")
        else:
            size = self.number(item.require("edges", "M"))
        entries = item["with"].entries()
        weights = tuple(self.value(entry, size) for entry in entries)
        for entry in entries:
            self.declare(entry, entry.name, "list")
        return Graph(
            item.line,
            self.key(),
            nodes,
            size,
            first=item["from"].integer(1, low=0, high=1),
            connected=item["connected"].boolean(tree),
            simple=item["simple"].boolean(True),
            directed=item["directed"].boolean(),
            acyclic=item["acyclic"].boolean(tree),
            values=weights,
        )

    def declare(self, field: Field, name: str, kind: str) -> None:
        if re.fullmatch(r"\w+([ ,]+\w+)+", name):
            field.complain(f"{quote(name)} is several names; give each its own key and range")
        elif not name.isidentifier() or name.startswith("_") or keyword.iskeyword(name):
            field.complain(f"{quote(name)} cannot name a value; use a name like N or cost_2")
        elif name in self.lines:
            field.complain(f"'{name}' is already used on line {self.lines[name]}; rename one")
        self.lines[name] = field.line
        self.visible[name] = kind

    def value(self, field: Field, edges: Expression | None = None) -> Value:
        if not field.is_mapping:
            return Value(field.name, field.line, *self.range(field), size=edges)
        field.mapping(VALUE_KEYS)
        value = self.kind(field)
        size = edges or value.size or (self.number(field["count"]) if field["count"] else None)
        for key in _ARRAY_KEYS:
            if field[key] and not size and not field.mentions("count"):
                field[key].complain(f"'{key}' is for arrays; add 'count'")
        for key in ("count", "permutation", "one_per_line", "when") if edges else ():
            if field[key]:
                field[key].complain(f"an edge has exactly one {field.name}; remove '{key}'")
        if field["when"] and field["one_per_line"]:
            field["when"].complain("'when' cannot go with 'one_per_line'")
        if size and (call := _call_on_an_array(field, value)):
            field["where"].complain(
                f"this 'where' sees one item at a time; for {call} of the whole array, "
                f"move it out of {field.name}, to a list item of its own"
            )
        order = field["order"].choice(ORDERS, "")
        strict = value.distinct or (bool(order) and ORDERS[order][1])
        return value._replace(
            size=size,
            order=order,
            distinct=field["distinct"].boolean() or strict,
            one_per_line=field["one_per_line"].boolean(),
            when=self.optional(field["when"]),
            where=self.optional(field["where"], field.name),
        )

    def kind(self, field: Field) -> Value:
        name, line = field.name, field.line
        kinds = [kind for kind in _KINDS if field.mentions(kind)]
        if "length" in kinds and len(kinds) > 1 and not field.mentions("alphabet"):
            field.complain(f"'{name}' has a 'length', which is for strings; an array has a 'count'")
        elif len(kinds) != 1:
            field.complain(f"'{name}' needs exactly one of: {', '.join(_KINDS)}")
        if len(kinds) != 1 or not field[kinds[0]]:
            return Value(name, line, Expression("0"), Expression("0"))
        for kind, keys in _KINDS.items():
            for key in keys:
                if field[key] and kind != kinds[0]:
                    field[key].complain(f"'{key}' goes with '{kind}'; remove it")
        if field["range"]:
            decimals = field["decimals"].integer(0, low=0, high=30)
            return Value(name, line, *self.range(field["range"], bool(decimals)), decimals)
        if field["length"]:
            letters = read_alphabet(field.require("alphabet", "a-z"))
            return Value(name, line, *self.range(field["length"]), alphabet=letters)
        if field["choice"]:
            words = tuple(dict.fromkeys(item.text() for item in field["choice"].items()))
            if field["choice"].is_list and (not words or any([w] != w.split() for w in words)):
                field["choice"].complain("'choice' takes words without spaces, like [L, R]")
            return Value(name, line, Expression("0"), Expression(f"{len(words)}-1"), choices=words)
        if field["count"]:
            field["count"].complain("'permutation' gives the count already; remove 'count'")
        size, first = self.number(field["permutation"]), field["from"].integer(1, low=0, high=1)
        last = size if first else self.number(field["permutation"], f"({size.text}) - 1")
        return Value(name, line, Expression(str(first)), last, size=size, distinct=True)

    def range(self, field: Field, real: bool = False) -> tuple[Expression, Expression]:
        before = len(field.mistakes)
        if field.is_list:
            field.complain(f"{field.label} {_RANGE_ADVICE}")
            return Expression("0"), Expression("0")
        parts = field.text().split("..")
        if len(field.mistakes) > before:
            return Expression("0"), Expression("0")
        # 1-100, 1~100 and 1 <= N <= 100 are slips for a range, not expressions.
        slip = len(parts) == 1 and re.fullmatch(r"\d+\s*[-~]\s*\w+|[^(]*[<≤].*", parts[0])
        if slip or len(parts) > 2 or not all(map(str.strip, parts)) or parts[-1][0] == ".":
            field.complain(f"{field.label} {_RANGE_ADVICE}")
            return Expression("0"), Expression("0")
        low, high = self.number(field, parts[0].strip()), self.number(field, parts[-1].strip())
        fixed = [bound({}) for bound in (low, high) if not bound.names]
        if len(field.mistakes) > before:
            return low, high
        pointed = any(re.fullmatch(r"-?\d+\.\d+", bound.text) for bound in (low, high))
        if not real and (pointed or any(bound != int(bound) for bound in fixed)):
            field.complain("for real numbers, write it like {range: 0..0.5, decimals: 3}")
        elif len(fixed) == 2 and fixed[0] > fixed[1]:
            field.complain(f"the range {quote(field.text())} is empty; put the smaller end first")
        return low, high

    def optional(self, field: Field, own: str = "") -> Expression | None:
        return self.expression(field, field.text(), own) if field else None

    def number(self, field: Field, text: str | None = None) -> Expression:
        if not field and text is None:
            return Expression("0")
        text = field.text("0") if text is None else text
        if re.search(r"\w\s*\.\.", text):
            field.complain(
                f"{field.label} takes a number or an earlier value, not a range; "
                "a count that the input does not state needs a generator program"
            )
            return Expression("0")
        found = self.expression(field, text)
        kind = self.visible.get(found.text, "number")
        if kind != "number" or (not found.names and isinstance(found({}), str)):
            hint = f"use len({found.text}) or max({found.text})" if found.names else "unquote it"
            field.complain(f"{quote(found.text)} is not a number; {hint}")
            return Expression("0")
        return found

    def expression(self, field: Field, text: str, own: str = "") -> Expression:
        try:
            found = Expression(text.strip())
        except ValueError as error:
            field.complain(str(error))
            return Expression("0")
        if not found.names and _bits(found) > MOST_BITS:
            field.complain(f"{quote(text)} is too large")
            return Expression("0")
        for name in found.names - {own} - self.visible.keys():
            known = [*self.visible, *filter(None, [own])]
            hint = suggest(name, known) if known else "only earlier values can be used"
            field.complain(f"'{name}' is not an earlier value; {hint}")
        return found


def _is_stray(entry: Field) -> bool:
    """A key such as `count: N` that was meant for the value before it."""
    if entry.name not in VALUE_KEYS or entry.name == "where" or entry.is_mapping:
        return False
    return entry.is_list or ".." not in entry.text()


def _call_on_an_array(field: Field, value: Value) -> str:
    """A call in an array's own `where`, such as sum(A), that means nothing for one item."""
    functions = (
        "sum|min|max|gcd" if value.alphabet or value.choices else "sum|min|max|gcd|len|distinct"
    )
    pattern = rf"\b({functions})\(\s*{re.escape(value.name)}\s*\)"
    found = re.search(pattern, field["where"].text()) if field["where"] else None
    return found[0] if found else ""


def _bits(constant: Expression) -> int:
    value = constant({})
    return 0 if isinstance(value, str) else int(value).bit_length()


def _type_of(value: Value) -> str:
    return "list" if value.size else "text" if value.alphabet else "number"
