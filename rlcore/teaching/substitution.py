"""Rewrite one line of a learner with the numbers that it met."""

import ast
import re
from functools import cache
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np

from rlcore import rules
from rlcore.teaching.pictures.text import readable

KNOWN = {"rl": SimpleNamespace(**vars(rules) | {"weight": float})}  # a frame's weights are floats
STATES, ACTIONS = ("s", "S", "S2"), ("a", "A", "A2", "argmax")


class Names(NamedTuple):
    states: tuple[str, ...]
    actions: tuple[str, ...]


@cache
def parsed(line: str) -> ast.stmt | None:
    """One line as a statement, or None if it is only part of one."""
    code = re.sub("^elif ", "if ", line.split("#")[0].strip())
    try:
        return ast.parse(code + " pass" * code.endswith(":")).body[0]
    except SyntaxError:
        return None


def substitute(
    line: str, before: dict[str, Any], after: dict[str, Any], names: Names, enters: bool
) -> tuple[str, str]:
    """For `G = R[t + 1] + gamma * G`, something like ("G = 2 + 0.9 × 4", "G = 5.6").

    `enters` says whether the block under an `if`, `while` or `for` ran next.
    """
    code, statement = line.split("#")[0].strip(), parsed(line)
    old, new = _Reader(before, names), _Reader(after, names)
    if isinstance(statement, ast.AugAssign):
        place, operator = old.place(statement.target), re.findall(r"([-+*/%@&|^<>]+)=", code)[0]
        change = f"{old.text(statement.target)} → {new.text(statement.target)}"
        return f"{place} {operator}= {old.text(statement.value)}", f"{place}: {change}"
    if isinstance(statement, ast.Assign):
        targets = [x for target in statement.targets for x in getattr(target, "elts", [target])]
        shown = [x for x in targets if np.ndim(new.value(x)) == 0]
        outcome = ", ".join(f"{old.place(x)} = {new.text(x)}" for x in shown)
        working = f"{', '.join(map(old.place, targets))} = {old.text(statement.value)}"
        plain = not isinstance(statement.value, ast.BinOp | ast.Compare | ast.Call)
        return "" if plain or working == outcome else working, outcome
    if isinstance(statement, ast.If | ast.While):
        compares = any(isinstance(part, ast.Compare) for part in ast.walk(statement.test))
        question = old.text(statement.test) if compares else ast.unparse(statement.test)
        return f"{question} ?", "yes" if enters else "no"
    if isinstance(statement, ast.For):
        if not enters:
            return "", ""
        now = new.value(statement.target)
        if hasattr(now, "e"):
            return "", f"pair ({new.name('s', now.s)}, {new.name('a', now.a)})"
        return "", f"{ast.unparse(statement.target)} = {now}"
    if isinstance(statement, ast.Expr):
        return old.text(statement.value), ""
    if isinstance(statement, ast.Break):
        return "", "leave the loop"
    return code, ""


class _Reader:
    def __init__(self, variables: dict[str, Any], names: Names) -> None:
        self.variables, self.names = KNOWN | variables, names

    def value(self, node: ast.expr) -> Any:
        """None if it cannot be worked out from the variables alone, like a call to `env`."""
        try:
            return eval(ast.unparse(node), {}, self.variables)
        except (NameError, AttributeError, IndexError, TypeError, ArithmeticError):
            return None

    def name(self, variable: str, value: Any) -> str:
        labels = self.names.states if variable in STATES else ()
        labels = self.names.actions if variable in ACTIONS else labels
        is_index = isinstance(value, int | np.integer) and 0 <= value < len(labels)
        return labels[value] if is_index else readable(value)

    def place(self, node: ast.expr) -> str:
        """`Q[s, a]` as `Q[B, x]`."""
        if isinstance(node, ast.Subscript):
            indices = getattr(node.slice, "elts", [node.slice])
            return f"{ast.unparse(node.value)}[{', '.join(map(self.text, indices))}]"
        return ast.unparse(node).removeprefix("pair.")

    def text(self, node: ast.expr) -> str:
        """The expression with each variable, table entry and pure call replaced by its value."""
        reader = self
        if isinstance(node, ast.Call) and getattr(node.func, "attr", "") == "value":
            node = node.func.value  # type: ignore[attr-defined]  # weights are floats already

        class Replace(ast.NodeTransformer):
            def visit(self, node: Any) -> Any:
                if isinstance(node, ast.Name | ast.Subscript | ast.Attribute | ast.Call):
                    value = reader.value(node)
                    if isinstance(value, int | float | np.number | np.bool_):
                        head = getattr(node, "func", getattr(node, "value", node))
                        named = getattr(
                            node, "attr", getattr(head, "attr", getattr(head, "id", ""))
                        )
                        text = reader.name(named, value)
                        return ast.Name(f"({text})" if text[0] == "−" and wrap else text)
                return self.generic_visit(node)

        wrap = isinstance(node, ast.BinOp) or "**" in ast.unparse(node)
        text = ast.unparse(Replace().visit(ast.parse(ast.unparse(node), mode="eval")))
        for plain, printed in ((" * ", " × "), (" - ", " − "), (" != ", " ≠ "), (" == ", " = ")):
            text = text.replace(plain, printed)
        # A leading minus needs no brackets, except under a power.
        return re.sub(r"(^|\()\((−[^()]*)\)(?! \*\*)", r"\1\2", text)
