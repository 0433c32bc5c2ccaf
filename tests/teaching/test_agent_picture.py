"""The picture of one moment of a run."""

import numpy as np
import pytest
from matplotlib.colors import to_rgb

import rlcore as rl
from rlcore.teaching import Moment, View
from rlcore.teaching.pictures import agents, colours
from rlcore.teaching.rendering import run

pytestmark = pytest.mark.filterwarnings("error")
WORLD = rl.gridworld("....\nSCCG")
RED, WHITE = (1, 0, 0), (1, 1, 1)


def drawn(path, values=None, traces=None, last_reward=-1):
    """A function from a place on the map to its colour."""
    values = np.zeros(WORLD.shape) if values is None else values
    rewards = np.full(len(path) - 1, -1)
    rewards[-1:] = last_reward
    moment = Moment(1, len(path) - 1, path[-1], path, rewards, values, traces)

    def experiment(view):
        ax = view.panels(agents.moment_panel(WORLD))
        agents.draw_moment(ax, WORLD, moment, "red", "Sarsa")
        return {"ax": ax}

    result = run(experiment, View(), {})

    def colour(x, y):
        across, up = result.numbers["ax"].transData.transform((x, y))
        return tuple(np.array(result.picture.getpixel((int(across), int(440 - up)))) / 255)

    return colour


def test_the_agent_and_its_fading_trail():
    at = drawn([4, 0, 1, 2])
    assert at(2.2, 0) == RED and at(3, 0) == WHITE
    assert at(1.6, 0)[1] < at(0, 0.6)[1] < 0.6


def test_a_fall_leads_into_the_cliff_and_not_across_the_map():
    at = drawn([4, 0, 1, 2, 4], last_reward=-100)
    assert at(0.2, 1) == at(2, 1) == RED and at(2, 0.4)[1] < 0.6
    assert at(1.25, 0.375) == WHITE


def test_a_fall_from_the_start_is_drawn_and_a_bump_is_not():
    assert drawn([4, 4], last_reward=-100)(1, 1) == RED != drawn([4, 4])(1, 1)


def test_values_tint_by_sign_and_only_a_preference_has_an_arrow():
    Q = np.zeros(WORLD.shape)
    Q[0], Q[1], Q[2], Q[3, 2] = -1, -5, np.nan, 4
    at = drawn([4], Q)
    assert at(1, 0)[0] < at(0, 0)[0] < at(0, 0)[2] < 1 and at(2, 0) == WHITE
    assert at(3, 0) == to_rgb(colours.INK) and np.argmax(at(3.3, 0)) == 1


@pytest.mark.parametrize(("shape", "pair", "place"), [((8, 4), (1, 1), 1.45), (8, 1, 1.3)])
def test_a_trace_is_gold(shape, pair, place):
    traces = np.zeros(shape)
    traces[pair] = 1
    at = drawn([4], np.zeros(shape), traces)
    assert at(place, 0) == to_rgb(colours.TRACE) and at(place + 1, 0) == WHITE
