"""Learners written with `@rl.learner`, correct and mistaken."""

import threading

import numba
import numpy as np
import pytest
from core_helpers import assert_close, python, random_problem

import rlcore as rl

MDP, PI, B = random_problem(0)


def q_learning(env, Q, gamma, alpha=0.25):
    S = env.reset()
    while not env.done:
        A = env.choose(Q, S)
        R, S2 = env.step(A)
        Q[S, A] += alpha * (R + gamma * Q[S2].max() - Q[S, A])
        S = S2


def td(env, V, pi, b, gamma, alpha):
    S = env.reset()
    while not env.done:
        A = env.choose(b, S)
        R, S2 = env.step(A)
        V[S] += alpha * pi[S, A] / b[S, A] * (R + gamma * V[S2] - V[S])
        S = S2


def traced(env, Q, E, gamma, alpha, lam, traces, clear=True):
    if clear:
        E.clear()
    S = env.reset()
    A = env.choose(Q, S)
    while not env.done:
        R, S2 = env.step(A)
        A2 = env.choose(Q, S2)
        delta = R + gamma * Q[S2, A2] - Q[S, A]
        E.visit(S, A, alpha)
        for pair in E.pairs[: E.active]:
            Q[pair.s, pair.a] += alpha * delta * pair.e
            pair.e *= gamma * lam
        S, A = S2, A2


def weighted(env, Q, C, pi, gamma):
    S, A, R, T = env.episode(Q)
    G, W = 0.0, 1.0
    for t in range(T - 1, -1, -1):
        s, a = S[t], A[t]
        G = R[t + 1] + gamma * G
        C[s, a] += W
        Q[s, a] += W / C[s, a] * (G - Q[s, a])
        W *= pi[s, a] / env.b[t]


@pytest.mark.parametrize("compile", [True, False])
@pytest.mark.parametrize(
    ("rule", "settings", "built_in", "behaviour"),
    [
        (q_learning, {}, rl.QLearning(0.25), None),
        (td, {"alpha": 0.25, "target": PI}, rl.OffPolicyTD(PI, 0.25), B),
        (
            traced,
            {"alpha": 0.25, "lam": 0.8, "traces": "Replacing"},
            rl.SarsaLambda(0.25, 0.8, "replacing"),
            None,
        ),
        (weighted, {"target": PI}, rl.IncrementalIS(PI), None),
    ],
)
def test_a_students_learner_equals_the_built_in_one(rule, settings, built_in, behaviour, compile):
    mine = rl.learner(compile=compile)(rule)(**settings)
    ours, theirs = (rl.train(x, MDP, 30, 3, behaviour=behaviour) for x in (mine, built_in))
    assert_close(ours.values, theirs.values)
    assert_close(ours.returns, theirs.returns)
    if rule is q_learning or not compile:
        log = rl.sample(MDP, B, 30)
        assert_close(rl.replay(mine, log), rl.replay(built_in, log))


def test_traces_that_are_never_cleared_do_not_leak_into_the_next_run():
    mine = rl.learner(traced, compile=False)(0.25, 1, "accumulating", clear=False)
    log = rl.sample(MDP, B, 5)
    mdp = rl.MDP.from_table([[[(1, None, 1, True)]]])
    values = rl.train(mine, mdp, 3, runs=2).values
    assert values[0] == values[1]
    assert not np.allclose(rl.replay(mine, log), rl.replay(rl.SarsaLambda(0.25, 1), log))


def test_plain_python_runs_on_the_callers_thread_and_its_errors_are_its_own():
    @rl.learner(compile=False)
    def mine(env, Q, seen):
        seen.add(threading.current_thread())
        raise KeyError("mine")

    seen = set()
    with pytest.raises(KeyError, match="mine"):
        rl.train(mine(seen), MDP, 5, 4)
    assert seen == {threading.current_thread()}


def test_a_redefined_rule_takes_effect():
    for value in (1.0, 2.0):
        names = {}
        exec(f"def mine(env, Q):\n env.episode(Q)\n Q[0, 0] = {value}", names)
        assert rl.train(rl.learner(names["mine"])(), MDP, 1).values[0, 0, 0] == value


BAD_INDICES = [
    "Q[i, 0] = 1",
    "Q[0, 0] = Q[0, i]",
    "Q[i][0] = 1",
    "Q[np.array([i]), 0] = 1",
    "N[i, 0] += 1",
    "C[i, 0] += 1",
    "Mine[0, i] += 1",
    "memo[i] = 1",
    "env.S[i] = 1",
    "Q[0, 0] = pi[i, 0]",
    "env.choose(Q, i)",
    "env.choose(Q[:, :1], 0)",
    "env.step(i)",
    "env.step(0.5)",
    "env.step_size(i, 0)",
    "env.step_size(0, i)",
    "env.epsilon(i)",
    "env.epsilon_greedy_value(Q, i)",
    "env.available(i, 0)",
    "E.visit(i, 0, 0.1)",
    "E.visit(0, i, 0.1)",
    "E.pairs[i].e = 1",
    "rl.best(Q, i)",
    "rl.argmax(Q, i)",
    "rl.expected(Q, i, pi)",
    "rl.expected(Q, 0, pi[:1])",
]


def test_a_bad_index_anywhere_raises_and_the_process_lives():
    branches = "".join(f"\n if k == {k}: {line}" for k, line in enumerate(BAD_INDICES))
    source = "def mine(env, Q, N, C, E, Mine, memo, pi, k, i):\n env.reset()" + branches
    code = f"""
        import numpy as np, rlcore as rl
        exec({source!r})
        mine, mdp = rl.learner(mine), rl.worlds.corridor()
        for k in range({len(BAD_INDICES)}):
            for i in (10**6, -(10**6), 2**32, 2**62):
                try:
                    rl.train(
                        mine(k, i, alpha=1, target=rl.uniform(mdp)), mdp, 2, 2,
                        epsilon=rl.ByVisits(), count_updates=True,
                    )
                except (IndexError, ValueError) as error:
                    print(k if isinstance(error, IndexError) or "whole" in str(error) else error)
    """
    assert python(code).split() == [str(k) for k in range(len(BAD_INDICES)) for _ in range(4)]


def test_helpers_are_compiled_too_with_their_indices_checked():
    def plain(Q):
        return Q[10**6, 0]

    for helper in (plain, numba.njit(plain)):
        with pytest.raises(IndexError):
            rl.train(rl.learner(lambda env, Q, f=None: helper(Q))(), MDP, 1)  # noqa: B023


def muddled(env, Q, mistake):
    if mistake == "never steps":
        env.reset()
    if mistake == "never resets":
        env.step(0)
    while mistake == "never stops resetting":
        env.episode(Q)
    if mistake == "never stops stepping":
        env.reset()
        while True:
            env.step(0)


@pytest.mark.parametrize("compile", [True, False])
def test_a_rule_must_play_one_episode(compile):
    mine = rl.learner(muddled, compile=compile)
    for mistake, message in [
        ("does nothing", "took no step"),
        ("never steps", "took no step"),
        ("never resets", "reset first"),
        ("never stops resetting", "only once"),
        ("never stops stepping", "stop at env.done"),
    ]:
        with pytest.raises(ValueError, match=message):
            rl.train(mine(mistake), MDP, 3, 2)


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        (lambda world, Q: None, "named env"),
        (lambda env, q: None, "named Q or V"),
        (lambda env, Q, V: None, "both Q and V"),
        (lambda env, Q, /, alpha: None, "plain names"),
        (lambda env, Q, *, alpha: None, "plain names"),
        (lambda env, Q, **settings: None, "plain names"),
        (lambda env, Q, gamma=0.5: None, "gamma is handed"),
        (lambda env, Q, Alpha=0.5: None, "Alpha is handed"),
        (lambda env, Q, discount: None, "'discount'.*gamma"),
        (lambda env, Q, alpha=2: None, "alpha must be"),
        (lambda env, Q, traces="replace": None, "traces must be"),
        (0.5, "A rule must be"),
    ],
)
def test_bad_parameters(rule, message):
    with pytest.raises(ValueError, match=message):
        rl.learner(rule)()


def test_a_log_replays_only_its_own_actions():
    @rl.learner(compile=False)
    def contrary(env, Q):
        env.step((env.choose(Q, env.reset()) + 1) % 3)

    with pytest.raises(ValueError, match="own actions"):
        rl.replay(contrary(), rl.sample(MDP, B, 1))
