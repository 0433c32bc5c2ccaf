import itertools

import numpy as np
import pytest
from course import lesson, numbers, several_seeds

import rlcore as rl
from rlcourse.lesson_09.film import STEPS
from rlcourse.lesson_09.targets import ONE_AT_A_TIME
from rlcourse.walks import greedy_walks

TRUTH_AND_ROLES = {
    "TD(0) for V": (2.4, "sampled", "computed"),
    "Sarsa": (2.6, "given", "sampled"),
    "imagined action": (2.6, "given", "imagined"),
    "Expected Sarsa": (2.6, "given", "computed"),
    "Q-learning": (3, "given", "computed"),
    "two-step Q-learning": (3, "given", "sampled"),
}


@pytest.mark.parametrize("target", TRUTH_AND_ROLES)
def test_an_action_needs_a_ratio_exactly_when_b_samples_it(target):
    truth, *roles = TRUTH_AND_ROLES[target]
    for ratios in itertools.product([False, True], repeat=2):
        first, second = ratios
        shown = numbers("09", "any_target", target=target, first=first, second=second, b_right=0.3)
        sound = all(
            role == "computed" or used == (role == "sampled")
            for role, used in zip(roles, ratios, strict=True)
        )
        assert shown["true value"] == pytest.approx(truth)
        assert (shown["mean of Y"] == pytest.approx(truth)) == sound


def test_a_ratio_on_an_imagined_action_is_that_actions_own():
    shown = numbers("09", "any_target", target="imagined action", second=True, b_right=0.5)
    assert shown["mean of Y"] == pytest.approx(1 + 0.2 * 0.4 * 0.8 + 0.8 * 1.6 * 1.8)


def test_each_page_has_the_mean_and_the_noise_that_the_lesson_gives_it():
    pages = [list(numbers("09", "which_ratio", page=page).values()) for page in range(8)]
    mean, truth, noise = np.transpose(pages)
    assert mean == pytest.approx([2.3, 2.6, 2.6, 3, 6, 2.5, 3, 3])
    assert truth == pytest.approx([2.6] * 3 + [3] * 5)
    assert noise == pytest.approx([0.5, 1.28, 0, 0, 0, 0.5, 2, 0])
    assert numbers("09", "which_ratio", b_right=0.8)["mean of Y"] == pytest.approx(2.6)
    needless = numbers("09", "any_target", target="Q-learning", second=True)
    assert list(needless.values()) == pytest.approx([3, 3, 2])


@several_seeds
def test_cutting_corrects_a_long_backup_with_no_ratio(seed):
    world = rl.worlds.corridor(3)
    b = rl.everywhere(world, [0.7, 0.3])
    assert numbers("09", "which_ratio", "cut", b_right=0.3)["mean of Y"] == pytest.approx(3)
    for learner in rl.WatkinsQ(0.1, 1), rl.TreeBackup([1, 1, 1], 0.1, 1):
        runs = rl.train(learner, world, 1000, 10, behaviour=b, seed=seed)
        assert runs.values[:, 0, 1] == pytest.approx(3)


def test_a_ratio_on_the_error_gives_sarsa_the_same_expected_step():
    trial = ONE_AT_A_TIME[1]
    b, old = np.array([0.7, 0.3]), 5
    on_error = b @ (trial.pi / b * (1 + trial.Q[1] - old))
    assert np.dot(*trial.cases(b[1])) - old == pytest.approx(on_error)


@several_seeds
def test_in_the_film_q_learning_has_the_best_path_and_goes_on_falling(seed):
    sarsa, q_learning = lesson("09")["films"](seed).values()
    assert len(sarsa.moments) == len(q_learning.moments) == STEPS + 1
    assert greedy_walks(lesson("09")["cliff"], q_learning.moments[-1].values).returns == -13
    sarsas, q_learnings = (film.falls[-1] - film.falls[STEPS // 2] for film in (sarsa, q_learning))
    assert q_learnings > 2 * sarsas
    last = {moment.episode: moment for moment in q_learning.moments}.values()
    assert -sum(moment.total for moment in last) == STEPS + 99 * q_learning.falls[-1]


@pytest.mark.parametrize("target", ["Sarsa", "Expected Sarsa", "Q-learning"])
def test_the_listed_cases_are_the_targets_of_the_real_learners(target):
    world = rl.worlds.corridor(3)
    pi = rl.everywhere(world, [0, 1] if target == "Q-learning" else [0.2, 0.8])
    learner = {"Sarsa": rl.Sarsa(1), "Q-learning": rl.QLearning(1)}.get(
        target, rl.ExpectedSarsa(1, pi)
    )
    episodes = [[(0, 1, 1, 1, False), (1, a, a, 2, False), (2, 0, 0, 2, True)] for a in (0, 1)]
    logs = [rl.Log.from_steps(world, [episode]) for episode in episodes]
    Y = [rl.replay(learner, log, init=rl.exact.q_pi(world, pi))[0, 1] for log in logs]
    mean, _, spread = numbers("09", "any_target", target=target).values()
    assert (mean, spread) == pytest.approx((np.mean(Y), np.std(Y)))


def test_the_three_learners_read_the_same_episodes():
    room, pi = lesson("09")["room"], lesson("09")["pi"]
    first, *others = (
        rl.train(learner, room, 20, runs=5, behaviour=rl.uniform(room)).lengths
        for learner in (rl.Sarsa(0.5), rl.ExpectedSarsa(0.5, pi), rl.QLearning(0.5))
    )
    assert all((lengths == first).all() for lengths in others)


@several_seeds
def test_one_log_gives_three_answers_unless_a_condition_fails(seed):
    def gaps(preset):
        return np.array(list(numbers("09", "one_log", preset, seed=seed).values()))

    assert gaps(None).max() < 0.08 and gaps("b at random").max() < 0.08
    assert (gaps("α stays large") > 2 * gaps(None)).all()
    assert gaps("α dies too fast").min() > 1
    optimal = lesson("09")["q_star"][3, 1]
    assert gaps("b never explores")[2] == pytest.approx(-1 - optimal, abs=0.005)


def test_the_exact_lines_on_the_cliff():
    edge, edge_falls, detour, detour_falls = numbers("09", "price_of_exploring").values()
    assert (edge, detour) == pytest.approx((-50.80, -20.71), abs=0.005)
    assert (edge_falls, detour_falls) == (0.342, 0.036)
    cliff = rl.worlds.cliff_walking()
    plans = [rl.exact.q_star(cliff), rl.exact.best_epsilon_soft(cliff, 0.1)]
    assert greedy_walks(cliff, plans).returns.tolist() == [-13, -15]
    rare, before, after = (
        [rl.exact.v_pi(cliff, rl.epsilon_greedy(plan, epsilon))[36] for plan in plans]
        for epsilon in (0.005, 0.0075, 0.0085)
    )
    assert rare == pytest.approx([-14.54, -15.23], abs=0.005)
    assert before[0] > before[1] and after[0] < after[1]


@several_seeds
def test_what_each_learner_earns_on_the_cliff(seed):
    def earned(preset):
        return list(numbers("09", "cliff_race", preset, seed=seed).values())[:2]

    q_learning, sarsa = earned(None)
    assert q_learning == pytest.approx(-50.8, abs=2.5) and sarsa == pytest.approx(-28, abs=2)
    assert earned("Expected Sarsa")[1] == pytest.approx(-20.71, abs=0.8)
    assert earned("small α")[1] == pytest.approx(-22, abs=1.5)
    q_learning, sarsa = earned("α = 1")
    assert sarsa < q_learning == pytest.approx(-50.8, abs=2.5)
    assert earned("no exploring") == [-13, -13]


@several_seeds
def test_where_each_greedy_path_runs(seed):
    cliff = rl.worlds.cliff_walking()
    q_learning, expected, sarsa = (
        greedy_walks(cliff, rl.train(kind(0.5), cliff, 500, 100, max_steps=1000, seed=seed).values)
        for kind in (rl.QLearning, rl.ExpectedSarsa, rl.Sarsa)
    )
    assert (q_learning.returns == -13).all()
    assert np.median(expected.returns) == -15
    assert (sarsa.returns == -17).mean() > 0.5 and sarsa.loops.any()


@several_seeds
def test_traces_help_most_when_b_is_nearly_greedy(seed):
    def lead(preset):
        q_learning, watkins, _ = numbers("09", "cutting_traces", preset, seed=seed).values()
        return watkins - q_learning

    assert lead(None) > 3 * lead("b often strays") > lead("no traces") == 0
