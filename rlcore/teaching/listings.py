"""Show the source that really runs."""

import ast
import inspect
import textwrap
from functools import cache
from typing import Any, NamedTuple

from IPython.display import display


class Source(NamedTuple):
    """A function without its decorator, annotations or docstring, none of which runs."""

    header: str
    body: tuple[str, ...]
    first_line: int  # of the body, in its file

    def __str__(self) -> str:
        return "\n".join([self.header, textwrap.indent("\n".join(self.body), "    "), ""])


@cache
def source_of(function: Any) -> Source:
    lines, start = inspect.getsourcelines(function)
    definition: Any = ast.parse(textwrap.dedent("".join(lines))).body[0]
    for parameter in ast.walk(definition.args):
        if isinstance(parameter, ast.arg):
            parameter.annotation = None
    opening = definition.body[bool(ast.get_docstring(definition)) * (len(definition.body) > 1)]
    first = opening.lineno - 1
    if first == definition.lineno - 1:  # the body is on the line of `def`
        lines[first] = "; ".join(map(ast.unparse, definition.body))
    while first and lines[first - 1].lstrip().startswith("#"):
        first -= 1
    header = f"def {definition.name}({ast.unparse(definition.args)}):".replace("'", '"')
    return Source(
        header, tuple(textwrap.dedent("".join(lines[first:])).splitlines()), start + first
    )


def listing(what: Any) -> None:
    """List a function, or the rule of a learner such as `rl.Sarsa(alpha=0.5)`.

    A rule, pasted into a cell under `@rl.learner`, is that learner.
    """
    function = inspect.unwrap(getattr(what, "rule", what))
    source, file = str(source_of(function)), function.__module__.replace(".", "/")
    place = f"From `{file}.py`:\n\n" if file.startswith("rlcore/") else ""
    display({"text/markdown": f"{place}```python\n{source}```", "text/plain": source}, raw=True)
