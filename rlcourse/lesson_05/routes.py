"""Walks through a small map, read from routes such as S→N↑L→M↓G."""

import re

from rlcore.logs import Step
from rlcore.mdp import MDP
from rlcore.teaching.pictures.grids import ARROWS

KEYBOARD = {"->": "→", "<-": "←", ">": "→", "<": "←", "^": "↑", "V": "↓"}


def read_route(route: str, world: MDP, cells: str) -> list[Step]:
    """The steps of a route in a world with no chance in it. `cells` has a letter for each state."""
    signs = "".join(route.split()).upper()
    for typed, arrow in KEYBOARD.items():
        signs = signs.replace(typed, arrow)
    if not re.fullmatch(f"[{cells}]([{''.join(ARROWS)}][{cells}])+", signs):
        raise ValueError(
            f"The route {route!r} cannot be read. Write cells ({', '.join(cells)}) with an arrow "
            "between each two: ↑ → ↓ ← or ^ > v <."
        )
    steps = []
    for cell, arrow, claimed in zip(signs[::2], signs[1::2], signs[2::2], strict=False):
        s, a = cells.index(cell), ARROWS.index(arrow)
        (outcome,) = (world.pair == s * world.n_actions + a).nonzero()[0]
        to, ends = int(world.next_state[outcome]), bool(world.terminated[outcome])
        if cells[to] != claimed:
            raise ValueError(f"In {route!r}, {cell}{arrow} leads to {cells[to]}, not to {claimed}.")
        steps.append(Step(s, a, float(world.reward[outcome]), to, ends))
        if world.idle[s] or ends != (len(steps) == len(signs) // 2):
            raise ValueError(f"The route {route!r} must end at the goal, and only end there.")
    return steps
