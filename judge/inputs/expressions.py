"""Exact arithmetic on earlier values, compiled to closures. Portable: see `standalone`."""

from __future__ import annotations

import ast
import operator
import re
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from judge.inputs.functions import FUNCTIONS, exact, number, power

Scope = dict[str, Any]
Formula = Callable[[Scope], Any]

LONGEST = 400
_DEEPEST = 60
_NUMBER = re.compile(r"([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]{1,3})?")
_ARITHMETIC: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: lambda a, b: number(a) * number(b),
    ast.Div: lambda a, b: exact(Fraction(number(a)) / b),
    ast.FloorDiv: operator.floordiv,
    ast.Mod: lambda a, b: number(a) % b,
    ast.Pow: power,
}
_UNARY: dict[type, Callable[[Any], Any]] = {
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Not: operator.not_,
}
_COMPARISONS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
_SIGNS = {ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}
FAULTS = (ArithmeticError, KeyError, TypeError, ValueError)


class ExpressionError(ValueError):
    """An expression is misspelt, or has no value for these numbers."""


class Expression:
    def __init__(self, text: str) -> None:
        self.text = text
        self.names: set[str] = set()
        self.sides: list[tuple[Formula, Formula]] = []  # of each comparison, for solving
        if len(text) > LONGEST:
            raise ExpressionError(f"an expression may have at most {LONGEST} characters")
        # Odd parts are quoted text, in which ^ is itself.
        parts = re.split(r"""("[^"]*"|'[^']*')""", " ".join(text.split()))
        parts[::2] = [part.replace("^", "**") for part in parts[::2]]
        self._source = "".join(parts).encode()
        try:
            tree = ast.parse(self._source, mode="eval").body
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            raise self._unreadable() from None
        self.formula = self._compile(tree, 0)
        self.clauses = self._clauses(tree)  # texts that all hold just when this does
        if not self.names:
            constant = self({})
            self.formula = lambda scope: constant

    def __call__(self, scope: Scope) -> Any:
        try:
            return self.formula(scope)
        except FAULTS as error:
            reason = "division by zero" if isinstance(error, ZeroDivisionError) else error
            raise ExpressionError(f"'{self.text}' has no value: {reason}") from None

    def __repr__(self) -> str:
        return f"Expression({self.text!r})"

    def _unreadable(self) -> ExpressionError:
        return ExpressionError(
            f"cannot read '{self.text}'; write it like 2*10^5, N - 1 or A != B and prime(A)"
        )

    def _compile(self, node: ast.AST, depth: int) -> Formula:
        if depth > _DEEPEST:
            raise ExpressionError(f"an expression may nest at most {_DEEPEST} deep")

        def part(child: ast.AST) -> Formula:
            return self._compile(child, depth + 1)

        if isinstance(node, ast.Constant):
            constant = self._constant(node)
            return lambda scope: constant
        if isinstance(node, ast.Name):
            name = self._spelling(node)  # Python normalises node.id
            self.names.add(name)
            return operator.itemgetter(name)
        if isinstance(node, ast.BinOp) and type(node.op) in _ARITHMETIC:
            return _binary(_ARITHMETIC[type(node.op)], part(node.left), part(node.right))
        if isinstance(node, ast.UnaryOp) and type(node.op) in _UNARY:
            apply, operand = _UNARY[type(node.op)], part(node.operand)
            return lambda scope: apply(operand(scope))
        if isinstance(node, ast.BoolOp):
            return _joined(all if isinstance(node.op, ast.And) else any, [*map(part, node.values)])
        if isinstance(node, ast.Compare) and all(type(op) in _COMPARISONS for op in node.ops):
            terms = [part(term) for term in (node.left, *node.comparators)]
            links = []
            for at, op in enumerate(node.ops):
                self.sides.append((terms[at], terms[at + 1]))
                links.append(_binary(_COMPARISONS[type(op)], terms[at], terms[at + 1]))
            return _joined(all, links)
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and not node.keywords:
            return _call(node.func.id, [part(argument) for argument in node.args])
        raise self._unreadable()

    def _clauses(self, node: ast.expr) -> list[str]:
        if isinstance(node, ast.BoolOp) and isinstance(node.op, ast.And):
            return [clause for part in node.values for clause in self._clauses(part)]
        if isinstance(node, ast.Compare) and len(node.ops) > 1:
            terms = [f"({self._spelling(term)})" for term in (node.left, *node.comparators)]
            signs = [_SIGNS[type(op)] for op in node.ops]
            return [f"{terms[at]} {sign} {terms[at + 1]}" for at, sign in enumerate(signs)]
        return [self._spelling(node)]

    def _spelling(self, node: ast.expr) -> str:
        return self._source[node.col_offset : node.end_col_offset].decode()

    def _constant(self, node: ast.Constant) -> Any:
        if isinstance(node.value, str):
            return node.value
        spelling = self._spelling(node).replace("_", "")
        if not _NUMBER.fullmatch(spelling):
            raise self._unreadable()
        return exact(Fraction(spelling))


def _binary(apply: Callable[[Any, Any], Any], left: Formula, right: Formula) -> Formula:
    return lambda scope: apply(left(scope), right(scope))


def _joined(join: Callable[[Any], bool], parts: list[Formula]) -> Formula:
    return parts[0] if len(parts) == 1 else lambda scope: join(part(scope) for part in parts)


def _call(name: str, arguments: list[Formula]) -> Formula:
    if name not in FUNCTIONS:
        raise ExpressionError(f"unknown function '{name}'; use one of: {', '.join(FUNCTIONS)}")
    function, arity = FUNCTIONS[name]
    if not arguments or arity not in (None, len(arguments)):
        raise ExpressionError(f"{name}() takes {arity or 'one or more'} value(s)")
    latest: tuple[list[Any], Any] = ([], None)

    def call(scope: Scope) -> Any:
        nonlocal latest
        values = [argument(scope) for argument in arguments]
        if not isinstance(values[0], (list, str)):
            return function(*values)
        # Remembered, or max(A) in each of many rows would take quadratic time.
        known, result = latest
        if not known or not all(map(operator.is_, known, values)):
            result = function(*values)
            latest = (values, result)
        return result

    return call
