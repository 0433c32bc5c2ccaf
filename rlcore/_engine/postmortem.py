"""After a job: did its runs diverge, and did they learn anything at all?"""

import numpy as np

from rlcore._engine.job import Job
from rlcore._engine.needs import is_policy
from rlcore.arrays import Mask

# How far a value may overshoot, as a multiple of the largest reward or initial value. Ratios make
# targets that lie far outside the range of any return.
MARGIN, MARGIN_WITH_RATIOS = 100, 1e9


def diverged(job: Job) -> Mask:
    """An ordinary backup adds one reward to another value, so a run's steps bound its values."""
    values, gamma = job.out.tables[0], job.stage.world.gamma
    initial = job.schedule.initial[0, : values.shape[1]]
    starts, rewards = np.append(initial[np.isfinite(initial)], 0), job.stage.source.rewards()
    least, most = rewards.min(initial=0), rewards.max(initial=0)
    steps = job.out.lengths.sum(axis=1, keepdims=True)
    horizon = steps if gamma == 1 else np.minimum(steps, 1 / (1 - gamma))
    scale = max(most, -least, abs(starts).max())
    margin = scale * (MARGIN_WITH_RATIOS if job.needs.ratios else MARGIN)
    low, high = starts.min() + least * horizon - margin, starts.max() + most * horizon + margin
    return ~(((values >= low) & (values <= high)) | (values == initial)).all(axis=1)


def refuse_divergence(job: Job) -> None:
    """For `replay`, which has nowhere else to say it."""
    if "alpha" in job.learner.settings and diverged(job).any():
        values = job.out.tables[0, 0]
        raise ValueError(
            f"{job.needs.name} diverged on this log: a value reached "
            f"{abs(values[~np.isneginf(values)]).max(initial=0):.3g}. Use a smaller alpha."
        )


def require_learning(job: Job) -> None:
    final = dict(zip(job.rows, job.out.tables, strict=True))
    initial = job.schedule.initial[0, : job.out.tables.shape[2]]
    if job.episodes and job.out.truncated.all() and np.isneginf(job.out.tables[0]).all():
        raise ValueError(
            f"Every episode was cut before it ended, so {job.needs.name} had no return to learn "
            "from. Raise max_steps, or give init, which then stands in for the rest of an episode."
        )
    if {"Q", "Q1"} <= final.keys() and (final["Q"] == initial).all():
        moved = np.isfinite(initial) & (final["Q1"] != initial)
        if moved.any():
            raise ValueError(
                f"{job.needs.name} changed Q1 but never Q, which is the table that is reported. "
                "After each update, write Q[S, A] = (Q1[S, A] + Q2[S, A]) / 2."
            )
    for name in job.needs.chosen_by & final.keys() - {"Q", "V", "Q1", "Q2"}:
        rows = final[name].reshape(-1, job.shape[-1])
        chances = rows[rows.any(axis=1)]
        if job.stage.behaviour is None and (chances % 1).any() and is_policy(chances):
            raise ValueError(
                f"{name} holds probabilities, but env.choose takes it for values and acts "
                "ε-greedily. To draw from a row p, write "
                'A = np.searchsorted(p.cumsum(), env.random() * p.sum(), side="right").'
            )
