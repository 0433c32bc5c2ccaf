"""The stepper shows what the real learner did, and its arithmetic is right."""

import re
import sys

import numpy as np
import pytest

import rlcore as rl
from rlcore.teaching import Frame, record, watch
from rlcore.teaching.listings import source_of
from rlcore.teaching.substitution import Names, substitute

WORLD = rl.gridworld("..G\nS..", gamma=0.9, slip=0.2)
B = rl.everywhere(WORLD, [0.3, 0.4, 0.2, 0.1])
PI = rl.everywhere(WORLD, [0.4, 0.5, 0.1, 0])
LEARNERS = [
    rl.IncrementalIS(PI),
    rl.IncrementalIS(PI, of="v"),
    rl.ConstantAlphaMC(PI, 0.25),
    rl.OffPolicyTD(PI, 0.25),
    rl.OffPolicyTD(PI, 0.25, form="target"),
    rl.MonteCarlo(),
    rl.MonteCarlo(visits="first"),
    rl.OffPolicyMonteCarlo(),
    rl.Sarsa(0.25),
    rl.NStepSarsa(0.25, 3),
    rl.LambdaReturn(0.25, 0.8),
    rl.SarsaLambda(0.25, 0.8),
    rl.SarsaLambda(0.25, 0.8, traces="replacing", online=False),
    rl.ExpectedSarsa(0.25),
    rl.QLearning(0.25),
    rl.WatkinsQ(0.25, 0.8),
    rl.TD(0.25, 2),
    rl.TDLambda(0.25, 0.8),
    rl.DoubleQLearning(0.25),
    rl.Retrace(PI, 0.25, 0.8),
]
every_learner = pytest.mark.parametrize("learner", LEARNERS, ids=lambda x: x.rule.__name__)
CORRIDOR = rl.worlds.corridor(2)


def sampled():
    log = rl.sample(WORLD, B, episodes=8, max_steps=7)
    assert 0 < log.truncated.sum() < len(log)
    return log


def workings(learner, *episodes, **options):
    steps = [[(s, a, r, 1, t == len(e) - 1) for t, (s, a, r) in enumerate(e)] for e in episodes]
    log = rl.Log.from_steps(CORRIDOR, steps)
    frames = record(
        learner, log, behaviour=rl.uniform(CORRIDOR), states="AB", actions="xy", **options
    )
    return [frame.working for frame in frames]


@every_learner
def test_last_frame_is_what_replay_returns(learner):
    last = record(learner, sampled(), init=-2)[-1]
    table = last.after["Q" if "Q" in last.after else "V"][:-1]
    np.testing.assert_allclose(table, rl.replay(learner, sampled(), init=-2), rtol=1e-12)
    assert last.episode == 7


def evaluated(text):
    return eval(text.replace("×", "*").replace("−", "-").replace(",", ""))


@every_learner
def test_printed_arithmetic_gives_the_printed_result(learner):
    number, checked = r"[-−+×/().\d, e]+", 0
    for frame in record(learner, sampled(), init=-2):
        working, outcome = frame.working
        if sum_ := re.fullmatch(rf".+? ([+*]?)= ({number})", working):
            result = re.fullmatch(rf".+?(?:: ({number}) →| =) ({number})", outcome)
            worked = f"({result[1]}) {sum_[1]} ({sum_[2]})" if sum_[1] else sum_[2]
            assert evaluated(worked) == pytest.approx(evaluated(result[2]), rel=3e-3, abs=3e-3)
            checked += 1
    assert checked >= 8


def test_off_policy_control_line_by_line():
    shown = workings(rl.OffPolicyMonteCarlo(), [(0, 0, 1), (1, 1, -3)], init=0)
    assert shown[-8:] == [
        ("", "t = 1"),
        ("", "s = B, a = y"),
        ("G = −3 + 1 × 0", "G = −3"),
        ("C[B, y] += 1", "C[B, y]: 0 → 1"),
        ("0 = −∞ ?", "no"),
        ("Q[B, y] += 1 / 1 × (−3 − 0)", "Q[B, y]: 0 → −3"),
        ("y ≠ x ?", "yes"),
        ("", "leave the loop"),
    ]


def test_a_loop_that_restarts_on_the_same_value_still_shows_it():
    shown = workings(rl.MonteCarlo(visits="first"), [(0, 1, 2)])
    assert shown.count(("", "t = 0")) == 2
    assert ("0 = 0 ?", "yes") in shown


def test_a_weight_is_shown_as_its_number():
    shown = workings(rl.ConstantAlphaMC([[0.25, 0.75]] * 2, 0.5), [(0, 1, 2)])
    assert ("memo[0] = 1.5 × 2", "memo[0] = 3") in shown


def test_elif_is_a_question_too():
    variables = {"delta": -0.5}
    shown = substitute("elif delta < 0:", variables, variables, Names((), ()), enters=True)
    assert shown == ("−0.5 < 0 ?", "yes")


def test_recording_gives_the_debugger_back():
    def debugger(*_):
        return None

    previous = sys.gettrace()
    sys.settrace(debugger)
    try:
        workings(rl.Sarsa(0.5), [(0, 1, 2)])
        assert sys.gettrace() is debugger
    finally:
        sys.settrace(previous)


def test_a_long_log_is_refused():
    with pytest.raises(ValueError, match="steps to step through"):
        record(rl.Sarsa(0.5), rl.sample(CORRIDOR, rl.uniform(CORRIDOR), 251))


def test_a_frame_knows_what_its_line_does_however_it_is_spelt():
    for line in ("Q[s, a] += R + gamma * G", "Q[s, a] = gamma * G + R  # reordered"):
        frame = Frame((line,), 0, 0, {}, {}, Names((), ()))
        assert frame.sets == {"Q"} and {"R", "G"} <= frame.mentions


@pytest.mark.parametrize("learner", [rl.SarsaLambda(0.5, 0.8), rl.QLearning(0.5)], ids=repr)
def test_watching_shows_the_run_that_train_makes(learner):
    moments = watch(learner, WORLD, 5, seed=3)
    runs = rl.train(learner, WORLD, 5, seed=3, max_steps=500, snapshots=range(1, 6))
    ends = {moment.episode: moment for moment in moments}.values()
    assert len(moments) == runs.lengths.sum() + 5
    assert [(end.t, end.total, end.state) for end in ends] == [
        (length, total, 2) for length, total in zip(runs.lengths[0], runs.returns[0], strict=True)
    ]
    np.testing.assert_array_equal([end.values for end in ends], runs.snapshots[0])
    assert (moments[1].traces is None) == (learner.method is rl.QLearning)


@pytest.mark.parametrize(
    ("line", "working"),
    [
        ("x = d ** 2", "x = (−3) ** 2"),
        ("x = abs(d ** 2) + d", "x = 9 + (−3)"),
        ("d **= 2", "d **= 2"),
    ],
)
def test_powers_are_shown_as_they_are_computed(line, working):
    assert substitute(line, {"d": -3}, {"d": 9, "x": 0}, Names((), ()), False)[0] == working


def test_a_listing_keeps_first_comments_and_opens_out_a_single_line():
    def commented(x):
        """Not shown."""
        # shown
        return x

    def short(x): return -x  # fmt: skip

    assert str(source_of(commented)) == "def commented(x):\n    # shown\n    return x\n"
    assert str(source_of(short)) == "def short(x):\n    return -x\n"
