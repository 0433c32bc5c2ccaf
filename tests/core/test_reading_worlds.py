"""Worlds from maps, tables and Gymnasium."""

import gymnasium
import numpy as np
import pytest
from core_helpers import assert_close
from gymnasium.envs.toy_text import FrozenLakeEnv
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array

import rlcore as rl
from rlcore._engine import outcomes as reader

MAP = "S..#\n.C.G"
fuzz = settings(derandomize=True, database=None, deadline=None, max_examples=300)


@pytest.mark.parametrize(
    ("name", "undiscounted", "discounted"),
    [
        ("CliffWalking-v1", -13, -7.45813417),
        ("FrozenLake-v1", 14 / 17, 0.0688909),
        ("Taxi-v4", 7.93, -1.2633231),
    ],
)
def test_gymnasium_values(name, undiscounted, discounted):
    for gamma, value in [(1, undiscounted), (0.9, discounted)]:
        mdp = rl.MDP.from_gymnasium(gymnasium.make(name), gamma)
        assert mdp.start @ rl.exact.v_star(mdp) == pytest.approx(value, abs=5e-8)


def test_our_cliff_is_numbered_like_gymnasiums():
    theirs, ours = (
        rl.MDP.from_gymnasium(gymnasium.make("CliffWalking-v1")),
        rl.worlds.cliff_walking(),
    )
    assert_close(rl.exact.q_star(ours)[:37], rl.exact.q_star(theirs)[:37])


class CostlyLake(FrozenLakeEnv):
    def step(self, action):
        state, reward, *rest = super().step(action)
        return state, reward - 1, *rest


class OlderTask(gymnasium.Env):
    P, isd = {0: {0: [(1.0, 1, 2, False)]}, 1: {0: [(1.0, -1, 3, True)]}}, [0, 1]

    def step(self, action):
        return 1, 3, True, False, {}


def test_a_task_whose_start_is_called_isd():
    mdp = rl.MDP.from_gymnasium(OlderTask())
    assert mdp.start @ rl.exact.v_star(mdp) == 3


@pytest.mark.parametrize(
    ("name", "settings", "value"),
    [
        ("Taxi-v4", {}, 7.93),
        ("CliffWalking-v1", {"max_episode_steps": 13}, -13),
        ("FrozenLake8x8-v1", {"is_slippery": False}, 1),
    ],
)
def test_a_time_limit_that_changes_nothing_needs_no_gamma(name, settings, value):
    mdp = rl.MDP.from_gymnasium(gymnasium.make(name, **settings))
    assert_close([mdp.gamma, mdp.start @ rl.exact.v_star(mdp)], [1, value])


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: gymnasium.make("FrozenLake8x8-v1"), "time limit of 200 .* gamma=1"),
        (lambda: gymnasium.make("CliffWalking-v1", max_episode_steps=12), "time limit of 12"),
        (CostlyLake, "overrides step"),
        (lambda: gymnasium.make("Blackjack-v1"), "no transition table"),
        (lambda: gymnasium.make("CartPole-v1"), "no transition table"),
        (lambda: gymnasium.make("Taxi-v4", fickle_passenger=True), "fickle_passenger"),
        (lambda: gymnasium.wrappers.ClipReward(gymnasium.make("Taxi-v4"), 0, 1), "ClipReward"),
        (lambda: "Taxi-v4", "gymnasium.make"),
    ],
)
def test_gymnasium_refusals(make, message):
    with pytest.raises(ValueError, match=message):
        rl.MDP.from_gymnasium(make())


def test_a_next_state_listed_twice_keeps_both_rewards():
    mdp = rl.MDP.from_table([[[(0.5, 0, 0, True), (0.5, 0, 4, True)]]])
    assert rl.exact.v_star(mdp) == [2]
    assert set(rl.sample(mdp, [[1]], 100).returns) == {0, 4}


@pytest.mark.parametrize(
    "text",
    [
        "\n\n    S..#\n    .C.G\n    ",
        "S..#\r\n.C.G\r\n",
        "S..#\r.C.G",
        "s..#\n.c.g",
        "S..#\n       .C.G",
        "  S  .  .  #\n  .  C  .  G",
        "S . . #  \n. C . G ",
        "S\t.\t.\t#\n\n.\u00a0C.G",
        "\ufeffＳ．．＃\n．Ｃ．Ｇ",
    ],
)
def test_maps_as_people_type_them(text):
    assert rl.gridworld(text).grid == rl.gridworld(MAP).grid


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("S..\n.G", "row 2 has 2 cells but row 1 has 3"),
        ("S..\n.xG", "'x' at row 2, column 2"),
        ("..G", "no start"),
        ("S..", "no goal"),
        ("S.S\n..G", "row 1, column 1 and another at row 1, column 3"),
        ("S   G", "row 1 of the map are ambiguous"),
        ("S.  .G", "ambiguous"),
        ("#S G#\n## ##", "ambiguous"),
        (" G\nS ", "ambiguous"),
        ("S#G", "No goal can be reached"),
        ("SCG", "No goal can be reached"),
        (" \n ", "empty"),
        (["S.G"], "not list"),
        pytest.param("S" + "." * 250_000 + "G", "limit", id="huge"),
    ],
)
def test_bad_maps(text, message):
    with pytest.raises(ValueError, match=message):
        rl.gridworld(text)


def test_moves_walls_the_cliff_and_the_goal():
    mdp = rl.gridworld(MAP)
    moves = np.column_stack([mdp.next_state, mdp.reward, mdp.terminated]).reshape(8, 4, 3).tolist()
    assert moves[2] == [[2, -1, 0], [2, -1, 0], [6, -1, 0], [1, -1, 0]]
    assert moves[6] == [[2, -1, 0], [7, -1, 1], [6, -1, 0], [0, -100, 0]]
    assert_close(rl.exact.v_star(rl.gridworld("SG", slip=0.2))[0], -1 / 0.8)
    assert rl.reachable(mdp).any(axis=1).tolist() == [1, 1, 1, 0, 1, 0, 1, 0]


def arrivals(mdp, state):
    return mdp.next_state[mdp.state == state].tolist()


def test_wind_stops_at_a_wall():
    for text, wind in [(".G\n##\nS.", [0, 1]), ("S.\n##\n.G", [0, -2]), ("G\n#\n.\nS", [3])]:
        with pytest.raises(ValueError, match="No goal"):
            rl.gridworld(text, wind=wind)
    assert arrivals(rl.gridworld("#.\n..\n..\nSG", wind=[3, 0]), 6) == [2, 1, 2, 2]


def test_a_king_slips_by_an_eighth_of_a_turn():
    mdp = rl.gridworld("...\n.S.\n..G", slip=0.2, moves="king")
    assert mdp.grid.moves[:5] == ((-1, 0), (0, 1), (1, 0), (0, -1), (-1, 1))
    sideways = np.reshape(arrivals(mdp, 4), (8, 3)).tolist()
    assert sideways[0] == [0, 1, 2] and sideways[4] == [1, 2, 5] and sideways[7] == [3, 0, 1]
    assert [row[1] for row in sideways] == [4 + 3 * down + right for down, right in mdp.grid.moves]


def test_exits_pay_in_place_of_a_step():
    mdp = rl.gridworld("a.S..C", step=-2, exits={"A": 1, "c": 10})
    assert_close(rl.exact.v_star(mdp), [0, 4, 6, 8, 10, 0])
    assert mdp.grid.exits == {"A": 1, "C": 10}
    for exits in [{"S": 1}, {"AB": 1}, {"a": 1, "A": 2}, {"A": "1"}, "A"]:
        with pytest.raises(ValueError, match="exits"):
            rl.gridworld("SA", exits=exits)


def shortest_way(rows):
    cells = {(r, c): cell for r, row in enumerate(rows) for c, cell in enumerate(row)}
    front = {place for place, cell in cells.items() if cell == "S"}
    for steps in range(len(cells)):
        if any(cells[place] == "G" for place in front):
            return steps
        around = {(r + i, c + j) for r, c in front for i, j in [(0, 1), (1, 0), (0, -1), (-1, 0)]}
        front = {place for place in around if cells.get(place, "#") in ".G"}
    return None


@fuzz
@given(st.text("....#CG", min_size=12, max_size=12), st.integers(0, 11), st.sampled_from([1, 3, 4]))
def test_any_map_is_worth_its_shortest_way_or_is_refused(cells, start, width):
    cells = cells[:start] + "S" + cells[start + 1 :]
    rows = [cells[i : i + width] for i in range(0, 12, width)]
    if (steps := shortest_way(rows)) is None:
        with pytest.raises(ValueError, match="goal"):
            rl.gridworld("\n".join(rows))
    else:
        assert_close(rl.exact.v_star(rl.gridworld("\n".join(rows)))[start], -steps)


@fuzz
@given(st.text("SG.#Cs \n\r\t…ß\0") | st.text())
def test_any_text_is_a_world_or_a_message_about_the_map(text):
    try:
        mdp = rl.gridworld(text)
    except ValueError as error:
        assert any(word in str(error) for word in ("map", "row"))
    else:
        assert rl.gridworld("\n".join(mdp.grid.rows)).grid == mdp.grid


scalars = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=2)
scalars |= st.floats(width=32).map(np.float32) | st.integers(-2, 2).map(np.int8)
junk = st.recursive(
    scalars, lambda x: st.lists(x, max_size=4) | st.dictionaries(scalars, x, max_size=2)
)


@pytest.mark.filterwarnings("error")
@fuzz
@given(junk, st.lists(st.integers(0, 3), max_size=5))
def test_a_damaged_table_is_refused_or_works(value, path):
    P = [[[[0.5, 0, 1, False], [0.5, 1, 2, True]] for _ in range(2)] for _ in range(2)]
    holder = arguments = [P, [0.5, 0.5], 0.9]
    index = 0
    for step in path:
        if isinstance(holder[index], list):
            holder, index = holder[index], step % len(holder[index])
    holder[index] = value
    try:
        mdp = rl.MDP.from_table(*arguments)
    except ValueError as error:
        assert "P" in str(error) or "start" in str(error)
    else:
        assert (np.isfinite(rl.exact.q_star(mdp)) == mdp.available).all()
        assert_close(np.bincount(mdp.pair, mdp.probability)[mdp.pair], 1)


@pytest.mark.parametrize(
    ("P", "message"),
    [
        ([], "at least one"),
        ([[[(0.9, 0, 0, True)]]], r"probability of P\[0\]\[0\] is 0.9"),
        ([[[(1, 1, 0, False)]]], r"P\[0\]\[0\]\[0\]: the next state"),
        ([[[(1, None, 0, False)]]], "the next state"),
        ([[[(1, 0, np.nan, True)]]], "the reward"),
        ([[[(1, 0, np.float32("inf"), True)]]], "the reward"),
        ([[[(1, 0, 1e200, True)]]], "the reward"),
        ([[[(1, 0, 0, "no")]]], "terminated"),
        ([[(1, 0, 0, True)]], "list of outcomes"),
        (np.full((2, 2, 2), 0.5), "an outcome is"),
        ([[[(1, 1, 0, False)]], []], "action 0 in state 0 can lead to state 1, which has no"),
        ([[], [[(1, 0, 0, True)]]], "start, state 0, has no action"),
        ([[[(1, 0, 0, True)]] * 100_000] * 100_000, "Reduce the number of states"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_tables(P, message):
    with pytest.raises(ValueError, match=message):
        rl.MDP.from_table(P)


@pytest.mark.parametrize("none", [None, -1, 2, np.nan, "", "end", [], np.array([0, 1])])
def test_entries_that_cannot_matter_are_ignored(none):
    ending = [(1, none, 3, True), (0, none, np.nan, None)]
    for unused in (None, [], [[(0, 0, 0, False)]]):
        mdp = rl.MDP.from_table([[ending, None], unused])
        assert_close(rl.exact.q_star(mdp), [[3, -np.inf], [-np.inf, -np.inf]])
    explored = rl.MDP.from_function(0, lambda s: "a", lambda s, a: ending)
    assert rl.exact.v_star(explored)[0] == 3


def test_a_table_keyed_by_labels():
    P = {"low": {"wait": [(1, "low", 1, False)], "charge": [(1, "high", 0, False)]}}
    P["high"] = {"search": [(1, "low", 6, False)]}
    mdp = rl.MDP.from_table(P, gamma=0.5)
    assert (mdp.states, mdp.actions) == (("high", "low"), ("charge", "search", "wait"))
    assert_close(rl.exact.v_star(mdp), [8, 4])
    assert_close([mdp.start, mdp.changed(start="high").start], [[0, 1], [1, 0]])
    with pytest.raises(ValueError, match="start must be a state"):
        mdp.changed(start="High")


def test_a_fault_deep_in_a_table_is_placed_exactly(monkeypatch):
    monkeypatch.setattr(reader, "BLOCK", 4)
    P = [[[], [(0.5, 0, 0, True), (0.5, 0, 0, True)]] for _ in range(9)]
    P[7][1][1] = (0.5, 0, "1", True)
    with pytest.raises(ValueError, match=r"P\[7\]\[1\]\[1\]: the reward"):
        rl.MDP.from_table(P)


def test_arrays_are_pointed_to_the_recipe():
    for shape in [(2, 3, 3), (2, 4, 4), (3, 3)]:
        with pytest.raises(ValueError, match="docs/api.md#worlds"):
            rl.MDP.from_table(np.full(shape, 1 / shape[-1]), np.zeros((3, 2)))
    with pytest.raises(ValueError, match="docs/api.md#worlds"):
        rl.MDP.from_table([csr_array(np.eye(3))] * 2)


def test_the_gambler_from_a_function():
    def bet(s, stake):
        for chance, to in [(0.4, s + stake), (0.6, s - stake)]:
            yield chance, to, int(to == 100), to in (0, 100)

    mdp = rl.MDP.from_function({50: 0.5, 3: 0.5}, lambda s: range(1, min(s, 100 - s) + 1), bet)
    assert list(mdp.states) == list(range(101)) and list(mdp.actions) == list(range(1, 51))
    assert mdp.available.sum(axis=1)[[0, 3, 50, 100]].tolist() == [0, 3, 50, 0]
    q = rl.exact.q_star(mdp)
    for policy in (rl.greedy(q, available=mdp.available), q.argmax(axis=1)):
        assert_close(rl.exact.v_pi(mdp, policy)[[25, 50, 75]], [0.16, 0.4, 0.64])


def test_labels_that_cannot_be_sorted_keep_their_order():
    def onward(s, a):
        return [(1, {(1, 2): "b", "b": None, None: 7}[s], 1, s is None)]

    mdp = rl.MDP.from_function((1, 2), lambda s: [None], onward)
    assert mdp.states == ((1, 2), "b", None)
    assert_close(rl.exact.v_star(mdp), [3, 2, 1])


@pytest.mark.parametrize(
    ("start", "actions", "outcomes", "message"),
    [
        (0, lambda s: "a", lambda s, a: [(1, s + 1, 0, False)], "over 50 states"),
        (0, lambda s: "a", lambda s, a: [(1, [0], 0, False)], r"\['a'\]\[0\]: the next state"),
        (0, lambda s: "a", lambda s, a: (1, 0, 0, True), "list of outcomes"),
        (0, lambda s: "a", lambda s, a: None, r"outcomes\(0, 'a'\) must return a list"),
        (0, lambda s: 2, lambda s, a: [], r"actions\(0\) must return a list"),
        (0, "ab", lambda s, a: [], "must be functions"),
        ([0, 0], lambda s: "a", lambda s, a: [], "start"),
        ({0: 0.5}, lambda s: "a", lambda s, a: [], "start"),
    ],
)
def test_bad_functions(start, actions, outcomes, message, monkeypatch):
    monkeypatch.setattr(reader, "MAX_STATES", 50)
    with pytest.raises(ValueError, match=message):
        rl.MDP.from_function(start, actions, outcomes)
