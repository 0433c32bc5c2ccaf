"""A student's usual slips: find the line, and give the cause in plain words."""

import re
import traceback
from itertools import pairwise
from pathlib import Path
from types import FunctionType

from rlcore._engine.bytecode import ATTRIBUTE, Reading, Word, quoted, words

STEP = "env.step gives two things, the reward first: R, S2 = env.step(A). Then ask env.done."
NOT_WHOLE = (
    "A state or an action must be a whole number, and this is a float. rl.best gives the best "
    "value, and rl.argmax the best action; env.step gives the reward first; and a number kept in a "
    "table needs int(...)."
)
CAUSES = {  # by what Python says
    r"bool_?' object is not callable": "env.done is not a function. Leave out the brackets.",
    r"only integers, slices|given a float|arrays used as indices": NOT_WHOLE,
    r"'Traces' object|Traces has no|tuple indices .* not tuple": (
        "E is a list of traces, not a table: use E.clear(), E.visit(S, A, alpha) and `for pair in "
        "E.pairs[: E.active]`. For a plain table of traces, give it another name, such as Z."
    ),
    r"unpack non-iterable numpy.int64": "env.reset and env.choose each give one number.",
    r"'Env' object has no attribute": (
        "env has reset, choose, step, done, t, episode, S, A, R, b, step_size, epsilon, "
        "epsilon_greedy_value, available and random."
    ),
    r"read-only": "pi, b and settings are shared by all runs, so a rule cannot change them.",
    r"operand type.*'Weight'|'Weights' object": (
        "A weight can be multiplied by a number (W * x), added to a weight, or divided by one."
    ),
}


def refuse_silent_slips(rule: FunctionType, reported: str, tables: list[str]) -> None:
    """Refuse what would run without an error, or fail on some other line."""
    code = rule.__code__
    for before, word in pairwise(words(code)):
        if word.verb.startswith("STORE_") and word.verb != "STORE_ATTR" and word.name in tables:
            computed = before.verb.startswith(("BINARY", "CALL", "UNARY"))
            in_place = before.verb == "BINARY_OP" and before.name.endswith("=")
            if (computed or word.name == reported) and not in_place:
                raise ValueError(
                    f"{quoted(code, word.line)}`{word.name} = ...` makes a new table, which is "
                    f"lost when the episode ends. Write into the old one: {word.name}[:] = ..., or "
                    f"for one entry, {word.name}[{'S' if reported == 'V' else 'S, A'}] = ..."
                )
    for line in {
        word.line for word in words(code) if word.verb in ATTRIBUTE and word.name == "step"
    }:
        if _misreads_step([word for word in words(code) if word.line == line]):
            raise ValueError(quoted(code, line) + STEP)
    if stale := _stale_state(words(code)):
        raise ValueError(
            f"{quoted(code, stale.line)}{stale.name} is still the episode's first state. End each "
            f"step with {stale.name} = S2, or if you mean the first state, call it S0."
        )


def _stale_state(rule: tuple[Word, ...]) -> Word | None:
    """A use, inside the loop of steps, of a state that only env.reset ever sets."""
    steps = [i for i, word in enumerate(rule) if word.verb in ATTRIBUTE and word.name == "step"]
    loops = [i for i, word in enumerate(rule) if "BACKWARD" in word.verb]
    starts = {
        stored.name
        for called, _, stored in zip(rule, rule[1:], rule[2:], strict=False)
        if called.name == "reset" and stored.verb.startswith("STORE_")
    } & {"S", "s", "state", "obs"}
    stores = [word.name for word in rule if word.verb.startswith("STORE_")]
    if not (steps and loops):
        return None
    if any(word.name == "_" and word.line == rule[steps[0]].line for word in rule):
        return None  # a bandit's rule throws the next state away
    for word in rule[steps[0] : loops[-1]]:
        if word.verb.startswith("LOAD_FAST") and word.name in starts:
            return word if stores.count(word.name) == 1 else None
    return None


def _misreads_step(line: list[Word]) -> bool:
    unpacked = [word.name for word in line if word.verb == "UNPACK_SEQUENCE"]
    stored = " ".join(word.name for word in line if word.verb in ("STORE_FAST", "STORE_DEREF"))
    swapped = re.fullmatch(
        r"(s|s\d|sp|s_\w*|next\w*|obs\w*|\w*state\w*) (r|rew\w*)", stored.lower()
    )
    return bool(swapped) or unpacked[:1] not in ([], [2])


def known_cause(error: Exception) -> str | None:
    return next((cause for sign, cause in CAUSES.items() if re.search(sign, str(error))), None)


def located(error: Exception, reading: Reading) -> str:
    """An error of the rule as plain Python, with the last line of the student's that it passed."""
    theirs = {function.__code__ for function in reading.functions}
    lines = [(frame.f_code, line) for frame, line in traceback.walk_tb(error.__traceback__)]
    place = "".join([quoted(*line) for line in lines if line[0] in theirs][-1:])
    return place + (known_cause(error) or f"{type(error).__name__}: {error}")


def not_compilable(error: Exception, rule: FunctionType) -> str:
    """For sound Python that Numba cannot compile: the gist of its page of text."""
    text = re.sub(r"\x1b\[[\d;]*m", "", str(error))
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    cause = next((line for line in lines if not line.startswith("Failed in")), "")
    if cause.endswith("found for signature:"):
        cause = "No compiled version of " + lines[lines.index(cause) + 1].lstrip("> ")
    cause, code = re.sub(r"(type )?Env[(].*", "env", cause)[:160], rule.__code__
    found = re.search(re.escape(Path(code.co_filename).name) + r'(?:", line | \()(\d+)', text)
    return (
        (quoted(code, int(found[1])) if found else "")
        + f"Numba cannot compile {rule.__name__}. {cause}\n"
        "Compiled code can use numbers, arrays, loops, most of NumPy and your own functions, but "
        "no other library. To run it as plain Python, which is much slower, write "
        "@rl.learner(compile=False)."
    )
