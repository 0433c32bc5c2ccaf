"""`rl.evaluate` against paper, against the other estimators and against exact values."""

import numpy as np
import pytest
from core_helpers import assert_close, random_problem

import rlcore as rl
from rlcore.logs import resampling


def table(*logs):
    """The columns of several sampled logs, one after another."""
    episodes = [(episode, log.behaviour) for log in logs for episode in log]
    rows = [(i, s, a, r, b[s, a]) for i, (e, b) in enumerate(episodes) for s, a, r, _, _ in e]
    names = "episode", "state", "action", "reward", "probability"
    return dict(zip(names, map(np.array, zip(*rows, strict=True)), strict=True))


def values(report):
    return [estimate.value for estimate in report.values()]


def corridor(steps, p, episodes, gamma=1.0):
    mdp = rl.worlds.corridor(steps).changed(gamma=gamma)
    return rl.sample(mdp, rl.uniform(mdp), episodes), rl.everywhere(mdp, [1 - p, p])


def test_on_paper():
    """The weights are 2, then 3 in one episode, and 1/2 in the other."""
    columns = {"episode": [1, 1, 2], "state": list("xyx"), "action": list("aab")}
    columns |= {"reward": [1, 4, 2], "probability": [0.25, 0.5, 1 / 2]}
    target = {"x": {"a": 0.5, "b": 0.25, "c": 0.25}, "y": {"a": 0.75, "b": 0.25}}
    q = {"x": {"a": 2, "b": 4, "c": 8}, "y": {"a": 4, "b": 0}}  # so V is 4 and 3
    report = rl.evaluate(rl.Log.from_columns(columns, gamma=0.5), target, q)
    robust = 4 + (2 * (1 + 0.5 * 3 - 2) + 0.5 * (2 - 4)) / 2
    assert_close(values(report), [10 / 2, 10 / 3.5, 9 / 2, 3 / 2.5 + 6 / 3.5, robust])
    assert_close([report.effective_size, report.mean_ratio], [3.5**2 / 9.25, 1.75])
    assert_close(report.unlogged, 0.25)
    assert "at least 30 episodes" in repr(report) and np.isnan(report["weighted"].low)


@pytest.mark.parametrize("cells", [1, 3000, 250_000])
def test_against_the_formulas_on_a_padded_table(cells, monkeypatch):
    monkeypatch.setattr(resampling, "CELLS", cells)
    mdp, pi, b = random_problem(3)
    log = rl.sample(mdp, b, 1200)
    ratio, reward = np.ones((2, len(log), log.lengths.max())) * [[[1]], [[0]]]
    for i, episode in enumerate(log):
        for t, (s, a, r, _, _) in enumerate(episode):
            ratio[i, t], reward[i, t] = pi[s, a] / b[s, a], 0.9**t * r
    w, (rho, G, per_decision) = ratio.cumprod(axis=1), rl.episode_samples(log, pi)
    by_step = ((w * reward).sum(axis=0) / w.sum(axis=0)).sum()
    expected = [np.mean(rho * G), rho @ G / rho.sum(), per_decision.mean(), by_step]
    report = rl.evaluate(log, pi, np.zeros(mdp.shape))
    assert_close(values(report), [*expected, per_decision.mean()])
    width = 2 * 1.96 * (rho * G).std() / len(log) ** 0.5
    assert report["ordinary"].high - report["ordinary"].low == pytest.approx(width, rel=0.15)


@pytest.mark.parametrize("seed", range(4))
def test_a_log_from_two_behaviour_policies(seed):
    mdp, pi, b = random_problem(seed)
    logs = rl.sample(mdp, b, 1500, seed=seed), rl.sample(mdp, rl.uniform(mdp), 1500, seed=seed + 9)
    log = rl.Log.from_columns(table(*logs), mdp.gamma)
    exact = rl.exact.v_pi(mdp, pi) @ mdp.start
    for value, low, high, _ in rl.evaluate(log, pi, rl.exact.q_pi(mdp, pi) + 1).values():
        assert abs(value - exact) < high - low < 0.5  # the width is four standard errors


def test_doubly_robust_is_exact_with_the_exact_q():
    mdp = rl.gridworld("S..\n..G", gamma=0.9)
    pi = rl.epsilon_greedy(rl.exact.q_star(mdp), 0.3)
    report = rl.evaluate(rl.sample(mdp, rl.uniform(mdp), 3), pi, rl.exact.q_pi(mdp, pi))
    assert_close(report["doubly_robust"].value, rl.exact.v_pi(mdp, pi) @ mdp.start)


@pytest.mark.parametrize("b", [0.01, 0.99])
def test_weights_neither_overflow_nor_underflow(b):
    episode = np.repeat([0, 1], 3000)
    columns = {"episode": episode, "state": 0 * episode, "action": 0 * episode}
    log = rl.Log.from_columns(columns | {"reward": 1 + 2 * episode, "probability": b + 0 * episode})
    report = rl.evaluate(log, [[0.5, 0.5]])
    assert_close([report["weighted"].value, report["weighted_per_decision"].value], 6000)
    assert_close(report.effective_size, 2)


def test_no_data_gives_no_number():
    report = rl.evaluate(*corridor(30, 1, 50))
    assert np.isnan([report["weighted"].value, report["weighted_per_decision"].value]).all()
    assert report.effective_size == 0 and all(x.withheld for x in report.values())


def test_reasons_to_withhold():
    assert "few episodes carry" in rl.evaluate(*corridor(20, 0.9, 1000))["weighted"].withheld
    log, pi = corridor(1, 0.6, 500)
    columns = table(log)
    for change, target, reason in [
        ({}, [[0.5, 0.49, 0.01]], "action 2 in state 0, which was never logged"),
        ({"probability": np.full(500, 0.4)}, pi, "too far from 1"),
        ({"reward": np.arange(500) < 3}, pi, "fewer than 10"),
        ({"reward": np.ones(500)}, pi, "the same answer"),
    ]:
        report = rl.evaluate(rl.Log.from_columns(columns | change), target)
        assert reason in report["weighted"].withheld and reason in repr(report)


@pytest.mark.parametrize("seed", range(3))
def test_a_large_log_that_lacks_its_heaviest_episodes(seed):
    """The ratios have infinite variance, though the weights in the log look even enough."""
    mdp = rl.MDP.from_table([[[(0.95, 0, a, False), (0.05, None, a, True)] for a in (0, 1)]])
    report = rl.evaluate(rl.sample(mdp, rl.uniform(mdp), 10_000, seed=seed), [[0.35, 0.65]])
    assert report.effective_size > 200 and "few episodes carry" in report["weighted"].withheld


def test_long_episodes_that_have_no_weight_raise_no_doubt():
    mdp = rl.gridworld("S.G\n...")
    log = rl.sample(mdp, rl.uniform(mdp), 5000)
    value, low, high, _ = rl.evaluate(log, rl.greedy(rl.exact.q_star(mdp)))["ordinary"]
    assert abs(value + 2) < high - low < 0.6


def test_cut_episodes_and_a_tail_that_cannot_matter():
    mdp = rl.MDP.from_table([[[(1, 0, 0, False)], [(1, 0, 1, False)]]], gamma=0.5)
    with pytest.raises(ValueError, match="cut none before 20 steps"):
        rl.evaluate(rl.sample(mdp, rl.uniform(mdp), 5, max_steps=10), [[0.3, 0.7]])
    report = rl.evaluate(rl.sample(mdp, rl.uniform(mdp), 2000, max_steps=200), [[0.3, 0.7]])
    value, low, high, _ = report["per_decision"]
    assert abs(value - 1.4) < high - low < 0.3 and report["ordinary"].withheld


def test_weights_that_die_out_after_the_rewards_have_faded():
    mdp = rl.MDP.from_table([[[(1, 0, 0, False)], [(1, 0, 1, False)]]], gamma=0.1)
    report = rl.evaluate(rl.sample(mdp, rl.uniform(mdp), 4000, max_steps=50), [1])
    value, low, high, _ = report["per_decision"]
    assert abs(value - 1 / 0.9) < high - low
    assert "weight left" in report["weighted_per_decision"].withheld


def test_an_interval_holds_the_exact_value_about_19_times_in_20():
    mdp = rl.worlds.corridor(2)
    pi, b = rl.everywhere(mdp, [0.2, 0.8]), rl.uniform(mdp)
    reports = [rl.evaluate(rl.sample(mdp, b, 100, seed=k), pi, pi) for k in range(300)]
    for name in reports[0]:
        held = [r[name].low < 1.6 < r[name].high for r in reports if not r[name].withheld]
        assert len(held) > 200 and 0.9 < np.mean(held) < 0.99


def test_q_must_be_finite_only_where_the_target_goes():
    log, pi = corridor(1, 1, 100)
    assert rl.evaluate(log, pi, [[np.nan, 1]])["doubly_robust"].value == 1
    with pytest.raises(ValueError, match="q is nan for action 1 in state 0"):
        rl.evaluate(log, pi, {0: {0: 1}})


def test_the_seed_moves_only_the_interval():
    log, pi = corridor(2, 0.6, 300)
    one, same, other = (rl.evaluate(log, pi, seed=seed)["weighted"] for seed in (0, 0, 1))
    assert one == same and one.low != other.low and one.value == pytest.approx(other.value)
