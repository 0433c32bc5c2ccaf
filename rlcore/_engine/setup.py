"""Fit a learner to a world or to a log, or refuse where it could not give the right answer."""

from dataclasses import replace
from typing import Any

import numpy as np

from rlcore._engine import checks
from rlcore._engine.graphs import reached
from rlcore._engine.job import MAX_STEPS, Job, Stage
from rlcore._engine.learners import Learner
from rlcore._engine.needs import Needs
from rlcore._engine.running import run
from rlcore._engine.schedules import Rate
from rlcore._engine.sources import Recording, simulator
from rlcore.gym_world import GymWorld
from rlcore.logs import NO_ACTION, Log, as_log
from rlcore.mdp import MDP, as_mdp
from rlcore.policies import as_policy, reachable, require_coverage, uniform
from rlcore.world import World, as_world


def live_stage(world: Any, behaviour: Any, max_steps: int, seed: int) -> Stage:
    source = world.source() if isinstance(world, GymWorld) else simulator(as_mdp(world))
    b = None if behaviour is None else as_policy("behaviour", behaviour, world)
    return Stage(world, source, b, checks.whole("max_steps", max_steps, 1, MAX_STEPS), seed)


def live_job(
    learner: Learner,
    world: World,
    behaviour: Any,
    check_coverage: bool,
    max_steps: int,
    seed: int,
    **plan: Any,
) -> Job:
    """`plan` holds the rest of the fields of a `Job`."""
    needs, target = Needs(learner), None
    if behaviour is None and needs.follows_b:
        if as_world(world).available.sum(axis=1).max() > 1:
            raise ValueError(f"{needs.name} follows a fixed policy. Pass one as behaviour=.")
        behaviour = uniform(world)  # there is no other
    stage = live_stage(world, behaviour, max_steps, seed)
    if needs.has_target:
        target = as_policy("target", learner.settings["target"], world)
    job = Job(needs, stage, target, **plan)
    if behaviour is None:
        needs.require_clear_choices(world, job.epsilon)
    if needs.ratios and check_coverage:
        _require_coverage(job)
    if isinstance(world, MDP) and job.init is None and needs.default_init == -np.inf:
        _require_an_end(world, needs.name)
    return job


def _require_coverage(job: Job) -> None:
    world, b = job.stage.world, job.stage.behaviour
    if b is not None:
        # A rule with no target of its own may come to want any action.
        require_coverage(world, uniform(world) if job.target is None else job.target, b)
    elif not job.schedule.epsilons.all():
        raise ValueError(
            f"No coverage: with epsilon = 0 some actions are never tried, and {job.needs.name} "
            "needs them all. Use epsilon > 0, or pass check_coverage=False."
        )


def _require_an_end(mdp: MDP, name: str) -> None:
    state, onward = mdp.state, ~mdp.terminated
    last = np.bincount(state[mdp.terminated], minlength=mdp.n_states) > 0
    endless = ~reached(mdp.next_state[onward], state[onward], last) & mdp.available.any(axis=1)
    if endless.any() and (endless := endless & reachable(mdp).any(axis=1)).any():
        raise ValueError(
            f"From {mdp.name(endless.argmax())} an episode never ends, so {name} would "
            "have no return to learn from. Give init, which stands in for the rest of an episode."
        )


def replay_job(
    learner: Learner,
    log: Log,
    behaviour: Any,
    check_coverage: bool,
    epsilon: Rate,
    init: Any,
    seed: int,
) -> Job:
    needs, log, target = Needs(learner), as_log(log), None
    if needs.has_target:
        log, target = log.with_policies(learner.settings["target"], behaviour)
    else:
        log = log.with_behaviour(behaviour)
    if needs.b_table and log.behaviour is None and log.b is not None:
        raise ValueError(
            f"This log has the probability of each logged action, but no table b. In {needs.name}, "
            "read env.b[t] for step t, or env.b[env.t] for the action just chosen."
        )
    if needs.ratios:
        log.require_ratios(uniform(log.world) if target is None else target, check_coverage)
    stage = _recorded_stage(log, needs, seed)
    job = Job(needs, stage, target, len(log), epsilon, init)
    _require_next_actions(job, log)
    return job


def _recorded_stage(log: Log, needs: Needs, seed: int, stand_in: int = 0) -> Stage:
    """A next action that the log lacks becomes the first available one, or with −1 the last."""
    chances = checks.read_only(log.chances() if needs.chances else np.ones(1))
    A, missing = log.A.copy(), log.A == NO_ACTION
    available = log.world.available[log.S[missing]]
    last = log.world.n_actions - 1 - available[:, ::-1].argmax(axis=1)
    A[missing] = last if stand_in else available.argmax(axis=1)
    source = Recording(log.S, A, log.R, chances, log.bounds)
    return Stage(log.world, source, log.behaviour, int(log.lengths.max(initial=1)), seed)


def _require_next_actions(job: Job, log: Log) -> None:
    """Try the rule on the episodes that lack theirs, to see if the action makes a difference."""
    lacking = log.A[log.bounds[1:] - 1] == NO_ACTION
    if not lacking.any():
        return
    init, tables = np.random.default_rng(0).random(job.shape), []
    for stand_in in (0, -1):
        stage = _recorded_stage(log[lacking], job.needs, job.stage.seed, stand_in)
        trial = replace(job, stage=stage, episodes=int(lacking.sum()), init=init)
        run(trial)
        tables.append(trial.out.tables[0])
    if not np.array_equal(tables[0], tables[1], equal_nan=True):
        raise ValueError(
            f"Episode {lacking.argmax()} was cut (counting from 0), and {job.needs.name} needs the "
            "action that would have come next. Give Log.from_steps next_actions=, mark the last "
            "step as terminated, or use a learner that needs no next action, such as "
            "rl.ExpectedSarsa."
        )
