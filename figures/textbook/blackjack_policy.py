"""Figure 5.2: Blackjack solved by Monte Carlo with exploring starts."""

import numpy as np

import rlcore as rl
from rlcore.arrays import Table
from rlcore.teaching import Axis, Panel, View, lab
from rlcore.teaching.pictures import charts, colours
from rlcore.teaching.pictures.text import write
from rlcourse.pictures import blackjack
from textbook.settings import SHRINK

RUNS, EPISODES = 10, 20_000_000
LONGEST_HAND = 30  # more cards than any hand can take


@rl.learner
def exploring_starts(env: rl.Env, Q: Table, N: Table) -> None:
    """The first action is random and the rest are greedy.

    A Blackjack hand never repeats a state, and its only reward is the last.
    """
    S, A, T, G = env.S, env.A, 0, 0.0
    s = env.reset()
    while not env.done:
        a = int(env.random() * Q.shape[1]) if T == 0 else rl.argmax(Q, s)
        S[T], A[T] = s, a
        G, s = env.step(a)
        T += 1
    for t in range(T):
        N[S[t], A[t]] += 1
        Q[S[t], A[t]] += (G - Q[S[t], A[t]]) / N[S[t], A[t]]


@lab(
    "After Sutton and Barto's Figure 5.2. Blackjack by Monte Carlo with exploring starts: the "
    "share of 10 runs that stick on each hand, and the values they learn against an ace and a six.",
    shrink=SHRINK,
)
def figure_5_2(view: View, shrink: int, seed: int) -> dict[str, float]:
    world = rl.worlds.blackjack().changed(start=np.full(200, 1 / 200))
    init = 1e-9 * rl.worlds.stick_from(20)  # as good as 0, and sets the first policy
    episodes, tables, cut = EPISODES // shrink, [], 0
    for run in range(RUNS):  # one at a time, because a call keeps every episode's return
        runs = rl.train(
            exploring_starts(), world, episodes, init=init, max_steps=LONGEST_HAND,
            seed=RUNS * seed + run,
        )  # fmt: skip
        tables.append(runs.values[0])
        cut += runs.truncated.sum()
        del runs
    Q, q_star = np.array(tables), rl.exact.q_star(world)
    V, v_star = Q.max(axis=-1), q_star.max(axis=-1)

    total = Axis("player's total", 12, 21, ticks=(12, 15, 18, 21))
    value = Axis("value", -1, 1.1, ticks=(-1, 0, 1))
    panels = blackjack.blackjack_panels()
    axes = view.panels(*panels, [Panel(panel.title, total, value) for panel in panels])
    sticks = rl.greedy(Q)[..., 0].mean(axis=0)
    blackjack.draw_sticking(axes[:2], sticks, colours.MONTE_CARLO, "runs that stick")
    for usable, ax in enumerate(axes[2:]):
        totals = range(12, 22)
        for dealer, name, aside in (1, "ace", -0.25), (6, "six", 0.25):
            states = [rl.worlds.blackjack_state(n, dealer, bool(usable)) for n in totals]
            charts.spread(ax, totals, V[:, states], colours.MONTE_CARLO, "learned value")
            charts.curve(ax, totals, v_star[states], colours.EXACT, linestyle="--", linewidth=1.4)
            write(ax, 14, v_star[states[2]] + aside, name, size=16)

    wrong = Q.argmax(axis=-1) != q_star.argmax(axis=-1)
    return {
        "episodes a run": episodes,
        "runs optimal on all 200 hands": (~wrong.any(axis=1)).sum(),
        "most hands wrong in a run": wrong.sum(axis=1).max(),
        "costliest wrong choice": (wrong * np.ptp(q_star, axis=-1)).max(),
        "RMS error of V": np.sqrt(np.mean((V - v_star) ** 2)),
        "episodes cut": cut,
    }
