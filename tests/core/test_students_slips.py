"""What a student's rule does off the path is right, or is refused with its line and the cause."""

import linecache
import pickle
import random
import textwrap
import types
from itertools import count

import numba
import numpy as np
import pytest
from core_helpers import assert_close, assert_mean, random_problem
from numba.core.runtime import _nrt_python, rtsys

import rlcore as rl

MDP, PI, B = random_problem(0)
ONE_STEP = rl.worlds.corridor(1)  # action a pays a
both_ways = pytest.mark.parametrize("compile", [True, False])
CELLS = count()
LOOP = """
    S = env.reset()
    while not env.done:
        A = env.choose(Q, S)
        R, S2 = env.step(A)
        Q[S, A] += alpha * (R + gamma * rl.best(Q, S2) - Q[S, A])
        S = S2
"""


def cell(parameters, body, compile=True, notebook=None):
    """A rule typed into a notebook, whose variables are `notebook`."""
    source = f"def mine({parameters}):\n" + textwrap.indent(textwrap.dedent(body).strip(), "    ")
    name, notebook = f"<cell {next(CELLS)}>", {} if notebook is None else notebook
    linecache.cache[name] = len(source), None, source.splitlines(keepends=True), name
    notebook |= {"rl": rl, "np": np, "random": random}
    exec(__builtins__["compile"](source, name, "exec"), notebook)
    return rl.learner(notebook["mine"], compile=compile)


def changed(right, wrong, parameters="env, Q, gamma, alpha", **options):
    assert right in LOOP
    return cell(parameters, LOOP.replace(right, wrong), **options)


@both_ways
def test_an_episode_holds_nothing_of_earlier_ones(compile):
    body = """
        S, A, R, T = env.episode(Q)
        Q[0, 0] += R.sum()
        Q[0, 1] += env.R.sum() + len(S) + len(A) - 2 * (T + 1)
    """
    runs = rl.train(cell("env, Q", body, compile)(), MDP, 50)
    assert len(np.unique(runs.lengths)) > 3
    assert_close(runs.values[0, 0, :2], runs.returns.sum())


def test_outside_values_are_read_afresh_by_each_train():
    notebook = {}
    exec("def twice(): return 2 * TABLE[0]", notebook)
    mine = cell("env, Q", "env.episode(Q)\nQ[0, 0] = BONUS + twice()", notebook=notebook)()
    with pytest.raises(ValueError, match="(?s)BONUS . twice.*NameError"):
        rl.train(mine, ONE_STEP, 1)
    notebook |= {"BONUS": 1.0, "TABLE": np.array([10.0])}
    assert rl.train(mine, ONE_STEP, 1).values[0, 0, 0] == 21
    notebook["BONUS"] = 2.0
    assert rl.train(mine, ONE_STEP, 1).values[0, 0, 0] == 22
    notebook["TABLE"][0] = 20
    assert rl.train(mine, ONE_STEP, 1).values[0, 0, 0] == 42


def test_an_epsilon_of_the_rules_own_is_not_ignored():
    mine = cell("env, Q, gamma, alpha, epsilon", LOOP, compile=False)(0.5, epsilon=0.7)
    with pytest.raises(ValueError, match="epsilon=0.7.*train's epsilon, which is 0.1"):
        rl.train(mine, MDP, 20)
    ours, theirs = (rl.train(x, MDP, 20, epsilon=0.7).values for x in (mine, rl.QLearning(0.5)))
    assert_close(ours, theirs)


@both_ways
def test_choosing_by_pi_draws_from_pi(compile):
    mine = cell("env, Q, pi", "env.step(env.choose(pi, env.reset()))", compile)
    for acting in ({}, {"behaviour": [[1, 0]]}):
        runs = rl.train(mine(target=[[0.3, 0.7]]), ONE_STEP, 2000, **acting)
        assert_mean(runs.returns[0], 0.7)


def test_choosing_by_any_other_policy_is_refused():
    policy = np.array([[0.3, 0.7]])
    as_setting = cell("env, Q, policy", "env.episode(policy)")(policy)
    as_constant = cell("env, Q", "env.episode(policy)", notebook={"policy": policy})()
    for mine in (as_setting, as_constant):
        with pytest.raises(ValueError, match="policy is a policy.*behaviour="):
            rl.train(mine, ONE_STEP, 1)


@both_ways
def test_the_chance_of_each_action_is_there_step_by_step(compile):
    body = """
        S, t = env.reset(), 0
        while not env.done:
            A = env.choose(Q, S)
            R, S2 = env.step(A)
            Q[S, A], S, t = env.b[t], S2, t + 1
    """
    assert_close(rl.train(cell("env, Q", body, compile)(), MDP, 200, behaviour=B).values[0], B)


def test_an_action_of_the_rules_own_has_no_recorded_chance():
    mine = cell("env, Q", "env.reset()\nenv.step(0)\nQ[0, 0] = env.b[0]", compile=False)()
    with pytest.raises(ValueError, match="that env.choose gave"):
        rl.train(mine, ONE_STEP, 1)


@both_ways
def test_a_seed_repeats_numpys_and_pythons_random_numbers(compile):
    body = "env.episode(Q)\nQ[0, 0], Q[0, 1] = np.random.rand(), random.random()"
    mine, before = cell("env, Q", body, compile)(), (np.random.get_state()[1], random.getstate())
    first, again, other = (
        rl.train(mine, ONE_STEP, 2, 8, seed=seed, threads=threads).values
        for seed, threads in [(0, 1), (0, 3), (1, 1)]
    )
    assert (first == again).all() and len(np.unique([first, other])) == 32
    assert (np.random.get_state()[1] == before[0]).all() and random.getstate() == before[1]
    with pytest.raises(ValueError, match="generator of its own"):
        rl.train(cell("env, Q, rng", "rng.random()", compile)(np.random.default_rng()), MDP, 1)


@pytest.mark.parametrize("line", ["Q = (Q1 + Q2) / 2", "Q = Q1", "Q1 = Q1 + 1", "Q, S = Q1, 0"])
def test_a_table_that_is_replaced_is_refused(line):
    with pytest.raises(ValueError, match="makes a new table") as refusal:
        cell("env, Q, Q1, Q2", f"env.episode(Q)\n{line}")
    assert line in str(refusal.value)


def test_extra_tables_come_back_and_two_of_them_take_init():
    body = "env.episode(Q)\nQ1, Q2 = Q2, Q1\nQ1 += 1\nSeen += 1\nQ[:] = (Q1 + Q2) / 2"
    runs = rl.train(cell("env, Q, Q1, Q2, Seen", body, compile=False)(), ONE_STEP, 4, 2, init=10)
    found = {name: np.unique(table).tolist() for name, table in runs.tables.items()}
    assert found == {"Q": [12], "Q1": [10], "Q2": [14], "Seen": [4]}
    with pytest.raises(ValueError, match="changed Q1 but never Q"):
        rl.train(cell("env, Q, Q1", "env.episode(Q)\nQ1 += 1", compile=False)(), ONE_STEP, 1)


def test_counts_and_visits_need_step_size():
    silent = cell("env, Q, N, gamma, alpha", LOOP, compile=False)
    for alpha, counting in [(0.5, True), (rl.ByVisits(), False)]:
        with pytest.raises(ValueError, match=r"alpha = env.step_size\(S, A\)"):
            rl.train(silent(alpha), MDP, 5, count_updates=counting)

    told = "N[S, A] += 1\n        Q[S, A] += env.step_size(S, A) / N[S, A] *"
    mine = changed("Q[S, A] += alpha *", told, "env, Q, N, gamma", compile=False)(alpha=1)
    counted, plain = (rl.train(mine, MDP, 30, count_updates=on) for on in (True, False))
    assert_close(counted.values, plain.values)
    assert_close(counted.updates, plain.tables["N"])
    assert_close(counted.values, rl.train(rl.QLearning(rl.ByVisits()), MDP, 30).values)


def test_alpha_arrives_as_this_episodes_number():
    learners = cell("env, Q, gamma, alpha", LOOP), rl.QLearning
    assert_close(*(rl.train(make(lambda k: 1 / k), MDP, 30).values for make in learners))


@both_ways
@pytest.mark.parametrize(
    ("right", "wrong", "cause"),
    [
        ("R, S2 = env.step(A)", "S2, R = env.step(A)", "the reward first"),
        ("R, S2 = env.step(A)", "S2, R, end, cut, _ = env.step(A)", "two things"),
        ("not env.done:", "not env.done():", "Leave out the brackets"),
        ("A = env.choose(Q, S)", "A = env.choose(Q, rl.best(Q, S) + S)", "rl.argmax"),
        ("rl.best(Q, S2)", "Q[S2, rl.best(Q, S2)]", "rl.argmax"),
        ("env.step(A)", "env.step(rl.best(Q, S))", "rl.argmax"),
        ("S = S2", "S = S2; E[:] = 0", "E.clear()"),
        ("S = env.reset()", "S, _ = env.reset()", "one number"),
        ("S = env.reset()", "S = env.restart()", "env has reset"),
        ("S = S2", "S = S2; b[0, 0] = 1", "cannot change them"),
    ],
)
def test_the_usual_slips_get_their_line_and_cause(right, wrong, cause, compile):
    with pytest.raises(ValueError) as refusal:
        mine = changed(right, wrong, "env, Q, E, b, gamma, alpha", compile=compile)
        rl.train(mine(0.5), MDP, 3, behaviour=B)
    message = str(refusal.value)
    assert wrong in message and cause in message and len(message) < 400


def test_a_bad_index_gets_its_line():
    with pytest.raises(IndexError, match=r"(?s)Q\[S, 3\] = 1.*index 3 is out of bounds"):
        rl.train(changed("S = S2", "Q[S, 3] = 1; S = S2")(0.5), MDP, 3)


@pytest.mark.parametrize(
    ("line", "advice"),
    [("import math", "compile=False"), ("Q[0, 0] = fsum(Q[0])", "compile=False")],
)
def test_sound_python_that_cannot_compile_gets_a_short_explanation(line, advice):
    mine = cell("env, Q", f"env.episode(Q)\n{line}", notebook={"fsum": __import__("math").fsum})
    with pytest.raises(ValueError, match="cannot compile mine") as refusal:
        rl.train(mine(), MDP, 1)
    message = str(refusal.value)
    assert line in message and advice in message and len(message) < 500


def test_an_unchecked_way_to_index_is_refused():
    with pytest.raises(ValueError, match="ravel"):
        rl.train(cell("env, Q", "Q.flat[0] = 1")(), MDP, 1)


def test_learners_pickle():
    mine = cell("env, Q, gamma, alpha", LOOP, compile=False)(0.5)
    for learner in (mine, rl.QLearning(0.5), rl.TreeBackup(PI, 0.5, 0.5)):
        copy = pickle.loads(pickle.dumps(learner))
        assert_close(rl.train(copy, MDP, 10).values, rl.train(learner, MDP, 10).values)


@pytest.mark.parametrize("ahead", ["np.max(Q[S2])", "np.max(Q[S2] + 0)", "max([q for q in Q[S2]])"])
def test_a_rule_may_make_arrays_and_lists(ahead):
    mine = changed("rl.best(Q, S2)", ahead)(0.5)
    assert (rl.train(mine, MDP, 9).values == rl.train(rl.QLearning(0.5), MDP, 9).values).all()


def test_arrays_from_a_compiled_library_are_freed():
    library = types.ModuleType("library")
    library.zeros = numba.njit(_nrt=True, boundscheck=True)(lambda n: np.zeros(n))
    mine = changed("gamma *", "library.zeros(9)[0] + gamma *", notebook={"library": library})(0.5)
    _nrt_python.memsys_enable_stats()
    rl.train(mine, MDP, 9)
    stats = rtsys.get_allocation_stats()
    assert stats.alloc > 0 and stats.free == stats.alloc


@pytest.mark.parametrize("line", ["E[0, 0] += 1", "Q[0, 0] += E[0, 0]", "E[:] = 0"])
def test_traces_used_as_a_table_are_explained(line):
    with pytest.raises(ValueError, match="E is a list of traces"):
        rl.train(cell("env, Q, E", f"env.episode(Q)\n{line}", compile=False)(), ONE_STEP, 1)


def test_the_documented_draw_follows_its_probabilities():
    body = """
        env.reset()
        p = np.array([0.3, 0.7])
        env.step(np.searchsorted(p.cumsum(), env.random() * p.sum(), side="right"))
    """
    assert_mean(rl.train(cell("env, Q", body)(), ONE_STEP, 2000).returns[0], 0.7)


def test_a_state_that_is_never_moved_on_is_refused():
    with pytest.raises(ValueError, match="(?s)line 6.*S is still the episode's first state"):
        changed("        S = S2\n", "")
    with pytest.raises(ValueError, match="still the episode's first state"):
        changed("        S = S2\n", "        for _ in range(3): pass\n")
    start_only = """
        S = env.reset()
        G, here = 0, S
        while not env.done:
            R, here = env.step(env.choose(Q, here))
            G += R
        Q[S, 0] = G
    """
    runs = rl.train(cell("env, Q", start_only, compile=False)(), ONE_STEP, 1)
    assert runs.values[0, 0, 0] == runs.returns[0, 0]


def test_choosing_by_a_table_of_the_rules_own_probabilities_is_refused():
    softmax = "P[S] = np.exp(Q[S]) / np.exp(Q[S]).sum(); A = env.choose(P, S)"
    mine = changed("A = env.choose(Q, S)", softmax, "env, Q, P, gamma, alpha", compile=False)
    with pytest.raises(ValueError, match="P holds probabilities"):
        rl.train(mine(0.5), MDP, 5)
