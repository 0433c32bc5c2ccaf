"""What is a target policy worth from the start? Five estimates from one log, with intervals."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from rlcore._engine import checks
from rlcore.arrays import Table
from rlcore.logs import Log, as_log
from rlcore.logs.doubts import Doubts, effective_size
from rlcore.logs.resampling import Resamples
from rlcore.logs.widening import values_for


class Estimate(NamedTuple):
    """A value and its 95% interval, whose ends are NaN if it is `withheld` for the reason given."""

    value: float
    low: float
    high: float
    withheld: str


@dataclass(frozen=True, eq=False, repr=False)
class Report(Mapping[str, Estimate]):
    estimates: dict[str, Estimate]
    episodes: int
    effective_size: float  # (Σρ)² / Σρ²: as many equal episodes would be as precise
    mean_ratio: float  # expected to be 1
    unlogged: float  # π's probability, at the average step, for actions never logged in that state

    def __getitem__(self, name: str) -> Estimate:
        return self.estimates[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.estimates)

    def __len__(self) -> int:
        return len(self.estimates)

    def __repr__(self) -> str:
        lines = [f"{'':22}{'value':>10}   95% interval"]
        for name, (value, low, high, withheld) in self.items():
            interval = "withheld" if withheld else f"{low:.4g} to {high:.4g}"
            lines.append(f"{name:22}{value:10.4g}   {interval}")
        lines.append(f"effective size {self.effective_size:,.1f} of {self.episodes:,} episodes")
        lines.append(f"mean ratio {self.mean_ratio:.3g}")
        lines.append(f"at the average step, {self.unlogged:.1%} of the target was never logged")
        reasons = dict.fromkeys(estimate.withheld for estimate in self.values())
        return "\n".join(lines + [f"Withheld: {reason}" for reason in reasons if reason])


@np.errstate(all="ignore")  # the logarithm of 0 is −inf, and 0/0 is the NaN for "no data"
def evaluate(
    log: Log,
    target: Any,
    q: Any = None,
    seed: int = 0,
    *,
    behaviour: Any = None,
    check_coverage: bool = True,
) -> Report:
    """The value of `target` from where the log's episodes start.

    `q`, a guess at the target's action values, adds the doubly robust estimate. It is a table or
    `{state: {action: value}}`, and must not have been fitted on these episodes.
    """
    if not len(as_log(log)):
        raise ValueError("The log has no episodes.")
    logged, (log, pi) = log.world, log.with_policies(target, behaviour)
    log.require_ratios(pi, check_coverage)
    log.reliable_steps()  # refuses a cut that could change the return from the start

    # Entry t of each array belongs to A[t], whose weight is the product of the ratios up to it.
    boot = Resamples(log, log.ratios(pi), checks.whole("seed", seed, 0, 2**63 - 1))
    rewards = log.gamma**log.times * np.roll(log.R, -1)
    G = np.add.reduceat(rewards, log.bounds[:-1])
    rho, unit = boot.weights_at(log.lengths)
    doubts = Doubts(boot, pi, rewards)
    of_episodes, of_decisions = doubts.of_episodes(G), doubts.of_decisions()

    found = {
        "ordinary": _estimate(np.ldexp(boot.mean(rho * G), unit), of_episodes),
        "weighted": _estimate(boot.total(rho * G) / boot.total(rho), of_episodes),
        "per_decision": _estimate(boot.mean_by_step(rewards), of_decisions),
        "weighted_per_decision": _estimate(boot.normalised_by_step(rewards), of_decisions),
    }
    if q is not None:
        q = values_for(q, logged, log.world, needed=(pi > 0) & log.visited()[:, None])
        V = np.append((pi * q).sum(axis=1), 0)
        errors = np.roll(log.R + log.gamma * V[log.S], -1) - log.looked_up(q)
        errors[boot.last] = 0
        errors *= log.gamma**log.times
        robust = boot.mean(V[log.S[log.bounds[:-1]]]) + boot.mean_by_step(errors)
        found["doubly_robust"] = _estimate(robust, of_decisions)
    mean_ratio = float(np.ldexp(rho.mean(), unit))
    return Report(found, len(log), effective_size(rho), mean_ratio, doubts.unlogged)


def _estimate(values: Table, doubt: str) -> Estimate:
    """`values` holds the estimate from the log, then one from each resample."""
    low, high = np.quantile(values[1:], [0.025, 0.975]).tolist()
    if not doubt and np.isnan(values).any():
        doubt = "late in the episodes, too few of them have any weight left to divide by."
    if not doubt and not high - low > 1e-12 * abs(high):
        doubt = "every resample gives the same answer, which says nothing of rarer episodes."
    if doubt:
        low = high = np.nan
    return Estimate(float(values[0]), low, high, doubt)
