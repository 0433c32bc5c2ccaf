"""A table of steps gives the same log however it is held, or a message that names the row."""

import io

import numpy as np
import pandas as pd
import pytest
from core_helpers import ESTIMATORS, LEARNERS, assert_close, learners, random_problem

import rlcore as rl

CSV = """episode,step,state,action,probability,reward,next_state,terminated
1,0,0,left,0.5,1.5,1,False
1,1,1,right,0.25,-2,-1,True
2,0,1,left,0.75,0,0,False
2,1,0,right,0.5,3,1,False
"""
STEPS = [
    [(0, "left", 1.5, 1, False), (1, "right", -2, None, True)],
    [(1, "left", 0, 0, False), (0, "right", 3, 1, False)],
]
HEAD, *ROWS = CSV.splitlines()
DAYS = pd.to_datetime(["2024-01-01", "2024-01-03"] * 2)


def read(text, **options):
    return pd.read_csv(io.StringIO(text), **options)


def columns(log, state=int, action=int):
    rows = [
        (i, state(s), action(a), r, None if end else state(to), end, log.behaviour[s, a])
        for i, episode in enumerate(log)
        for s, a, r, to, end in episode
    ]
    names = "episode", "state", "action", "reward", "next_state", "terminated", "probability"
    return dict(zip(names, zip(*rows, strict=True), strict=True))


def bandit(actions, b=0.5, states="s"):
    table = {"episode": range(len(actions)), "state": states, "action": actions, "reward": 1}
    return rl.Log.from_columns(pd.DataFrame(table | {"probability": b}))


FORMS = {
    "clean": read(CSV),
    "dict": read(CSV).to_dict("list"),
    "text": read(CSV, dtype=str),
    "nullable": read(CSV + ",,,,,,,\n").convert_dtypes(),
    "categories": read(CSV).astype("category"),
    "headers": read(CSV.replace("next_state", " Next State").replace("reward", "REWARD ")),
    "shuffled": read("\n".join([HEAD, *ROWS[::-1]])),
    "interleaved": read(CSV).iloc[[0, 2, 1, 3]].drop(columns="step"),
    "empty rows": read(CSV.replace("\n2,0", "\n,,,,,,,\n , ,,,,,,\n2,0")),
    "spaces": read(CSV.replace(",", " , ")),
    "words": read(CSV.replace("True", "YES").replace("False", "no").replace("-1", "end")),
    "times": read(CSV).assign(step=DAYS),
    "time zones": read(CSV).assign(step=DAYS.tz_localize("Asia/Shanghai")).iloc[::-1],
    "dates": read(CSV).assign(step=DAYS.date).iloc[::-1],
    "durations": read(CSV).assign(step=DAYS - DAYS[0]).iloc[::-1],
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_log(form):
    log = rl.Log.from_columns(FORMS[form])
    assert list(log) == STEPS and (log.states, log.actions) == (range(2), ("left", "right"))
    assert log.b.tolist() == [0.5, 0.25, 1, 0.75, 0.5, 1]
    assert log.truncated.tolist() == [False, True]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (",-2,", ",,", r"Row 1 \(episode 1\): reward is missing"),
        (",1.5,", ',"1,5",', "Row 0 .*'1,5'.*decimal comma"),
        (",1.5,", ',"1,200.5",', "Row 0 .*thousands="),
        ("2,0,1,left", "2,0,1,None", "Row 2 .*action is missing.*keep_default_na"),
        (",3,", ",inf,", "Row 3 .*reward is inf"),
        ("0.75", "0", "Row 2 .*probability is 0"),
        ("0.75", "75", "Row 2 .*above 1"),
        ("2,0,1,left", "2,0,1,", "Row 2 .*action is missing"),
        ("2,0,1,left", ",0,1,left", "Row 2: episode is missing"),
        ("2,1,0", "2,0,0", "Row 3 .*twice"),
        ("2,1,0", "2,2,0", "Row 3 .*step before it has no row"),
        ("1.5,1,False", "1.5,0,False", "Row 0 .*next row is in another state"),
        ("1.5,1,False", "1.5,1,True", "Row 0 .*later rows"),
        ("3,1,False", "3,,False", "Row 3 .*next_state is missing"),
        ("True", "maybe", "Row 1 .*neither true nor false"),
        ("next_state", "note", "Row 3 .*was cut"),
        ("step", "State ", "could each be the state"),
        ("reward", "gain", "no column 'reward'.*reward="),
        (",", ";", "sep="),
        ("episode", "request", "each row is a whole episode, pass episode=None"),
        (",state,", ",segment,", "only one state, pass state=None"),
        ("2,1,0", "2,2024-01-03,0", "Row 3 .*to_datetime"),
        ("0.75", "yes", "Row 2 .*not a plain number"),
    ],
)
def test_a_fault_is_named_with_its_row(old, new, message):
    with pytest.raises(ValueError, match=message):
        rl.Log.from_columns(read(CSV.replace(old, new)))


def test_other_headers_and_nothing_dropped():
    table = read(CSV.replace("episode", "User ID")).assign(note="")
    assert list(rl.Log.from_columns(table, episode="user_id")) == STEPS
    with pytest.raises(ValueError, match="no column 'p'"):
        rl.Log.from_columns(table, episode="user_id", probability="p")
    table = pd.concat([table, pd.DataFrame({"note": "lost"}, [9])])
    with pytest.raises(ValueError, match="Row 9: episode is missing"):
        rl.Log.from_columns(table, episode="user_id")


@pytest.mark.parametrize(
    ("states", "expected"),
    [
        ([3, 1], range(4)),
        (["3", "1.0"], range(4)),
        ([3, -1], (-1, 3)),
        ([10**18 + 1, 10**18], (10**18, 10**18 + 1)),
        (["7", "007"], ("007", "7")),
        ([[1, 0], [0, 2]], ((0, 2), (1, 0))),
    ],
)
def test_labels(states, expected):
    assert bandit([0, 0], states=states).states == expected


def test_a_bandits_log_needs_no_episodes_or_states_and_may_pay_in_words():
    table = read("action,probability,reward\nred,0.5,yes\n,,\nblue,0.25,TRUE\nblue,0.25,No\n")
    log = rl.Log.from_columns(table, episode=None, state=None)
    paid = [("red", 1), ("blue", 1), ("blue", 0)]
    assert list(log) == [[(0, action, reward, None, True)] for action, reward in paid]
    assert_close(rl.evaluate(log, {0: "blue"})["ordinary"].value, 4 / 3)
    with pytest.raises(ValueError, match="each state as a key"):
        rl.evaluate(log, {"red": 0.5, "blue": 0.5})


def test_a_guess_fitted_on_a_log_serves_a_target_with_a_new_action():
    log, target = bandit(["a", "b"] * 50), {"s": {"a": 0.5, "new": 0.5}}
    robust = rl.evaluate(log, target, np.nan_to_num(rl.weighted_is(log, target)))["doubly_robust"]
    assert robust.value == 0.5 and "'new'" in robust.withheld


def test_limits():
    with pytest.raises(ValueError, match="4,000 states × 4,000 actions"):
        bandit(np.arange(4000) / 7, states=np.arange(4000) / 7)
    with pytest.raises(ValueError, match="limit is 10,000,000"):
        rl.Log.from_columns(dict.fromkeys(["episode", "state", "action", "reward"], range(10**9)))
    with pytest.raises(ValueError, match="too long for a float"):
        bandit([0, 0], states=[1e18, 2e18])


def test_each_ratio_reads_its_own_record():
    log = bandit([0, 0], b=[0.5, 0.25], states=0)
    assert_close(rl.ordinary_is(log, [[0.5, 0.5], [1, 0]], of="v"), [1.5, np.nan])
    assert rl.evaluate(log, [[0.5, 0.5]])["ordinary"].value == 1.5
    assert_close(rl.ordinary_is(log, {0: {0: 0.5, 7: 0.5}}, of="v"), [1.5])


def test_a_target_is_never_renormalised():
    log, target = bandit(["b", "c"]), {"s": {"a": 0.5, "b": 0.25, "c": 0.25}, "other": "b"}
    assert_close(
        rl.ordinary_is(log, target, {"s": {"a": 0, "b": 0.5, "c": 0.5}}, "v", check_coverage=False),
        [0.5],
    )
    assert rl.weighted_is(log, target).shape == rl.replay(rl.IncrementalIS(target), log).shape
    assert rl.weighted_is(log, target).shape == (1, 2)
    assert rl.evaluate(log, target).unlogged == 0.5
    for known in [(log, target, rl.uniform(log)), (bandit(["b", "c"], b=1), {"s": "a"})]:
        with pytest.raises(ValueError, match="No coverage"):
            rl.ordinary_is(*known)


def test_a_target_must_speak_of_every_state_that_was_logged():
    log = bandit(["a", "b"], states=[1, 3])
    assert_close(rl.ordinary_is(log, {1: "a", 3: "a"}, of="v"), [np.nan, 2, np.nan, 0])
    assert_close(rl.ordinary_is(log, [0] * 5, of="v"), [np.nan, 2, np.nan, 0, np.nan])
    with pytest.raises(ValueError, match="state 3"):
        rl.ordinary_is(log, {1: "a"})
    for spelling in ("A", "a.", "ａ"):
        with pytest.raises(ValueError, match=f"'a' and '{spelling}' one action"):
            rl.ordinary_is(log, {1: spelling, 3: "b"})


def test_large_numbers_index_a_large_target():
    log = bandit([0, 1], states=[5, 200_000])
    values = rl.ordinary_is(log, np.tile([0.25, 0.75], (200_001, 1)), of="v")
    assert values[[5, 200_000]].tolist() == [0.5, 1.5]


@pytest.mark.parametrize("estimator", ESTIMATORS)
def test_estimators_do_not_need_the_model(estimator):
    mdp, pi, b = random_problem(0)
    log = rl.sample(mdp, b, 50)
    labelled = rl.Log.from_columns(columns(log, "dcba".__getitem__, "zyx".__getitem__), 0.9)
    target = pd.DataFrame(pi, list("dcba"), list("zyx"))
    for of in "qv":
        assert_close(estimator(labelled, target, of=of), np.flip(estimator(log, pi, of=of)))


NEXT_ACTION = {"mc", "mc_first", "sarsa", "sarsa_by_visits", "n_step", "lambda_return"}
NEXT_ACTION |= {"traces", "replacing", "offline", "summed"}


@pytest.mark.parametrize("name", LEARNERS)
def test_replay_does_not_need_the_model(name):
    mdp, pi, b = random_problem(1)
    log, learner = rl.sample(mdp, b, 40, max_steps=4), learners(pi)[name]
    if name in NEXT_ACTION:
        with pytest.raises(ValueError, match="was cut"):
            rl.replay(learner, rl.Log.from_columns(columns(log), 0.9))
        log = log[~log.truncated]
    labelled = rl.Log.from_columns(columns(log, "abcd".__getitem__, "xyz".__getitem__), 0.9)
    assert_close(rl.replay(learner, labelled), rl.replay(learner, log))


@pytest.mark.parametrize("header", ["done", "Is Terminal", "truncated", "timeouts"])
def test_a_column_that_may_mark_endings_is_not_ignored(header):
    table = {"episode": [0], "state": [0], "action": [0], "reward": [1], header: [True]}
    with pytest.raises(ValueError, match="which episodes ended"):
        rl.Log.from_columns(table)
    assert rl.Log.from_columns(table, terminated=header).lengths.tolist() == [1]


@pytest.mark.parametrize("times", [DAYS, DAYS.date, DAYS - DAYS[0]])
def test_only_a_step_may_be_a_time(times):
    with pytest.raises(ValueError, match="Row 0 .*reward is"):
        rl.Log.from_columns(read(CSV).assign(reward=times))


def test_a_column_named_none_is_left_out():
    assert rl.Log.from_columns(read(CSV), step=None, probability=None).b is None


@pytest.mark.parametrize("actions", [[1, 2], [5, 20], [0, 10]])
def test_a_gap_among_numbered_actions_is_no_action(actions):
    log = rl.Log.from_columns({"action": actions, "reward": [-3, -1]}, episode=None, state=None)
    assert rl.uniform(log)[0, actions].tolist() == [0.5, 0.5]
    assert_close(rl.ordinary_is(log, {0: actions[1]}, rl.uniform(log), of="v"), [-1])
    assert rl.greedy(rl.replay(rl.QLearning(1), log))[0, actions].tolist() == [0, 1]


def test_a_target_may_fill_a_gap_and_keeps_its_shares():
    log = bandit([0, 2], b=0.25, states=0)
    target = rl.everywhere(log, [0.25, 0.5, 0.25])
    assert_close(rl.ordinary_is(log, target, of="v"), [1])
    assert_close(rl.replay(rl.ExpectedSarsa(1, target), log, init=7), [[1, 7, 1]])


@pytest.mark.parametrize(
    ("logged", "row"), [(0, [0.5, 0.5]), (0, {0: 0.5, 1: 0.5}), ("x", {"x": 0.5, "y": 0.5})]
)
def test_an_action_that_was_never_logged_is_worth_init(logged, row):
    table = {"episode": [1, 1], "state": [0, 1], "action": [logged] * 2, "reward": [0, 0]}
    learner = rl.ExpectedSarsa(1, target=[row, row] if isinstance(row, list) else {0: row, 1: row})
    assert rl.replay(learner, rl.Log.from_columns(table), init=10)[0, 0] == 10


@pytest.mark.parametrize("target", [["go", "stop"], ("go", "stop"), [0, 1], np.array([0, 1])])
def test_a_learner_takes_a_target_in_any_form(target):
    log = bandit(["go", "stop"], states=["a", "b"])
    assert rl.replay(rl.IncrementalIS(target, of="v"), log).tolist() == [1, 1]


def test_a_mistyped_next_state_is_quoted():
    with pytest.raises(ValueError, match="step 0: the next state 7 is not one"):
        rl.Log.from_steps(rl.worlds.corridor(2), [[(0, 1, 1, 7, False)]])
