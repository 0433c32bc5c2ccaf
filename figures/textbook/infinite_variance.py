"""Figure 5.4: ordinary importance sampling with infinite variance."""

import numpy as np
from tqdm import trange

import rlcore as rl
from rlcore.arrays import Indices, Table
from rlcore.teaching import Axis, Panel, View, lab
from rlcore.teaching.pictures import charts, colours
from textbook.settings import SHRINK

RUNS, EPISODES = 10, 100_000_000
BATCH = 100_000  # episodes in memory at a time
WORLD = rl.worlds.one_state_loop()
ALWAYS_LEFT, COIN = rl.everywhere(WORLD, [1, 0]), rl.uniform(WORLD)


def running_sums(n: Indices, seed: int) -> Table:
    """Σ ρG and Σ ρ over the first n episodes of one run, for each n."""
    sums = np.zeros((2, len(n)))
    for batch, done in enumerate(range(0, n[-1], BATCH)):
        log = rl.sample(WORLD, COIN, BATCH, seed=seed * (EPISODES // BATCH) + batch)
        rho, G, _ = rl.episode_samples(log, ALWAYS_LEFT, COIN)
        later = n > done
        sums[:, later] += np.cumsum([rho * G, rho], axis=1)[
            :, np.minimum(n[later] - done, BATCH) - 1
        ]
    return sums


@lab(
    "After Sutton and Barto's Figure 5.4. Ten runs of first-visit importance sampling on the "
    "one-state loop. The ordinary estimates sink, then leap when a rare long episode arrives.",
    shrink=SHRINK,
)
def figure_5_4(view: View, shrink: int, seed: int) -> dict[str, float]:
    n = charts.log_spaced(EPISODES // shrink, 1500)
    sums = [running_sums(n, RUNS * seed + run) for run in trange(RUNS, unit="run", leave=False)]
    total, weight = np.swapaxes(sums, 0, 1)
    ordinary = total / n
    weighted = np.divide(total, weight, out=np.full_like(total, np.nan), where=weight > 0)
    value = rl.exact.v_pi(WORLD, ALWAYS_LEFT)[0]

    ax = view.panels(Panel("", Axis("episodes", 1, n[-1], log=True), Axis("estimate", -0.05, 3)))
    charts.curve(ax, n, weighted[0], colours.WEIGHTED, "weighted, first run", linewidth=5)
    for run in ordinary:
        charts.curve(ax, n, run, colours.ORDINARY, "ordinary", linewidth=1.2, alpha=0.8)
    charts.exact(ax, value, "exact value")
    return {
        "episodes a run": n[-1],
        "exact value": value,
        "exact variance": rl.exact.ordinary_is_variance(WORLD, ALWAYS_LEFT, COIN)[0],
        "lowest final estimate": ordinary[:, -1].min(),
        "median": np.median(ordinary[:, -1]),
        "highest": ordinary[:, -1].max(),
        "largest weighted error": np.nanmax(abs(weighted - value)),
    }
