import io

import numpy as np
import pandas as pd
import pytest
from course import NOTEBOOKS, lesson, numbers, several_seeds

import rlcore as rl
from rlcourse import notebooks
from rlcourse.exercises import exercise
from rlcourse.lesson_15 import exercises, trial
from rlcourse.lesson_15.estimators import bootstrap, by_step, five_estimates


def values(report):
    return {name: estimate.value for name, estimate in report.items()}


def test_ann_and_bo():
    ratio, R, guess = np.array([[[2, 2], [4, 0.25]], [[4, 2], [1, 0]], [[4, 2], [4, 2]]])
    assert [*five_estimates(ratio, R, guess, guess).values()] == pytest.approx(
        [12.5, 5, 10, 3.6, 3]
    )


@several_seeds
def test_the_listings_agree_with_evaluate(seed):
    world = rl.worlds.corridor(3)
    log, pi = rl.sample(world, rl.uniform(world), 800, seed=seed), rl.everywhere(world, [0.2, 0.8])
    Q, (S, A, R) = np.random.default_rng(seed).normal(size=world.shape), by_step(log)
    report = rl.evaluate(log, pi, Q)
    assert five_estimates(2 * pi[S, A], R, Q[S, A], (pi * Q).sum(1)[S]) == pytest.approx(
        values(report)
    )
    ends = bootstrap(*rl.episode_samples(log, pi)[:2], np.random.default_rng(seed))
    assert ends == pytest.approx(report["weighted"][1:3], abs=0.015)


def test_the_exercises_agree_with_evaluate():
    log, pi = trial.example_log()[:200], trial.PROPOSAL
    ratio, R = log.ratios(log.widened("target", pi)[1]), log.R
    spans = list(zip(log.bounds[:-1], log.bounds[1:], strict=True))
    ratios, rewards = [ratio[a : b - 1] for a, b in spans], [R[a + 1 : b] for a, b in spans]
    report = rl.evaluate(log, pi, np.full(log.world.shape, 2))
    robust = [
        exercises.doubly_robust(*episode, [2] * 3, [2] * 3, 1)
        for episode in zip(ratios, rewards, strict=True)
    ]
    assert np.mean(robust) == pytest.approx(report["doubly_robust"].value)
    by_steps = exercises.weighted_per_decision(ratios, rewards)
    assert by_steps == pytest.approx(report["weighted_per_decision"].value)

    table = {"episode": range(3), "action": ["remind", "remind", "wait"]}
    table |= {"state": ["s"] * 3, "probability": [0.75, 0.25, 0.25], "reward": [4, 2, 0]}
    report = rl.evaluate(rl.Log.from_columns(table), [[0.75, 0.25]])
    found = report["ordinary"].value, report["weighted"].value, report.effective_size
    assert exercise("15.1").answer == pytest.approx(found)


def test_what_the_prose_says_of_the_example_log():
    names, exact = lesson("15"), numbers("15", "the_truth")
    assert names["targets"]["proposal"] == trial.PROPOSAL
    assert [*exact.values()] == pytest.approx([7.96, 6.91], abs=0.005)
    assert round(numbers("15", "the_log")["mean as logged"], 1) == 6.4
    assert numbers("15", "your_report")["effective size"] == pytest.approx(400, rel=0.05)
    proposal, always = (names["report_on"](names["log"], pi)[0] for pi in names["targets"].values())
    assert all(low < exact["proposal"] < high for _, low, high, _ in proposal.values())
    assert round(max(abs(x - exact["always remind"]) for x in values(always).values()), 1) == 1.5
    assert all(estimate.withheld for estimate in always.values())


@several_seeds
def test_other_example_logs_tell_the_same_story(seed):
    log, report_on = trial.example_log(seed), lesson("15")["report_on"]
    report, used = report_on(log, trial.PROPOSAL)
    width = {name: high - low for name, (_, low, high, _) in report.items()}
    assert all(abs(report[name].value - 7.96) < width[name] for name in report)
    assert all(estimate.low > used.returns.mean() for estimate in report.values())
    for name in ("weighted_per_decision", "doubly_robust"):
        assert 0.2 < width[name] / width["ordinary"] < 0.35
    rho = np.sort(rl.episode_samples(used, trial.PROPOSAL).rho)
    assert rho[-len(rho) // 5 :].sum() > 0.8 * rho.sum()
    assert np.mean(rl.episode_samples(used, trial.reminding(1)).rho == 0) == pytest.approx(
        0.8, 0.05
    )
    assert report_on(log, trial.reminding(1))[0].effective_size < report.effective_size / 2
    assert all(estimate.withheld for estimate in report_on(log[:300], trial.PROPOSAL)[0].values())
    gifts = rl.evaluate(log, lesson("15")["with_gifts"])
    assert gifts.mean_ratio == pytest.approx(0.5, abs=0.07) and "gift" in gifts["weighted"].withheld


@pytest.mark.parametrize("episodes", [3, 400])
def test_another_file_drops_in(episodes):
    rows = [f"{i},{i % 3},{'ab'[i % 2]},0.5,{100 * (i % 7)}" for i in range(episodes)]
    text = "\n".join(["episode,state,action,probability,reward", *rows])
    names = lesson("15") | {"log": rl.Log.from_columns(pd.read_csv(io.StringIO(text)))}
    names["targets"] = {"mine": dict.fromkeys(range(3), {"a": 0.6, "b": 0.4})}
    for cell in notebooks.read(next(path for path in NOTEBOOKS if path.name[:2] == "15")).cells:
        if cell.id in ("report-experiment", "report-lab", "print-reports"):
            exec(cell.source, names)
    for percent in (5, 100):
        shown = names["your_report"].render(percent=percent).numbers
        assert shown["intervals withheld"] == (0 if episodes * percent == 40_000 else 5)


@several_seeds
def test_pooling_is_biased_unless_it_is_the_true_probability(seed):
    exact, pooled, recorded, mean_ratio = numbers("15", "pooled", seed=seed).values()
    assert (exact, pooled, mean_ratio) == pytest.approx((2.4, 3.75, 1.39), abs=0.05)
    assert recorded == pytest.approx(2.4, abs=0.12)
    assert numbers("15", "pooled", "weighted", seed=seed)["mean, pooled"] == pytest.approx(
        2.7, 0.01
    )
    for preset in ("one decision", "one behaviour"):
        exact, pooled, _, mean_ratio = numbers("15", "pooled", preset, seed=seed).values()
        assert (pooled, mean_ratio) == pytest.approx((exact, 1), abs=0.04)


@several_seeds
def test_coverage_falls_with_the_horizon(seed):
    def shown(*preset, **controls):
        return numbers("15", "honest_intervals", *preset, seed=seed, **controls)

    long, short, four = shown(), shown("short"), shown(decisions=4)
    assert 17 < long["coverage, %"] < 35 and long["withheld, of 40"] == 40
    assert short["coverage, %"] > 89 and short["withheld, of 40"] < 4
    assert four["coverage, %"] > 88 and four["withheld, of 40"] == 40
    (low, high), _ = lesson("15")["many_intervals"](16, 1000, seed)
    assert 0.55 < np.mean((low < 12.8) & (high > 12.8)) < 0.77
    assert np.mean(lesson("15")["many_intervals"](16, 100, seed)[0][0] > 12.8) < 0.02


@several_seeds
def test_one_of_the_two_must_be_right(seed):
    def shown(*preset, **controls):
        return [*numbers("15", "wrong_guess", *preset, seed=seed, **controls).values()]

    for multiple in (0.5, 1, 3):
        exact, mean, noise, unguessed = shown(multiple=multiple)
        assert abs(mean - exact) <= 0.4 * noise + 0.005  # four standard errors, and rounding
        assert noise == pytest.approx(abs(1 - multiple) * unguessed, abs=0.02)
    assert shown("both wrong")[1] > 3.7 and shown("both wrong", multiple=1)[1] == 3.2
    bias = shown("both wrong", multiple=0)[1] - 3.2
    assert shown("both wrong")[1] - 3.2 == pytest.approx(bias / 2, abs=0.02)
