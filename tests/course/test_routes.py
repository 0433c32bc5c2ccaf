"""Lesson 05's routes, as people type them."""

import pytest

import rlcore as rl
from rlcourse.lesson_05.routes import read_route


def read(route):
    return read_route(route, rl.gridworld("...\nS.G"), "KLMSNG")


@pytest.mark.parametrize("route", ["S→N→G", "S>N>G", "S → N → G", " s -> n -> g\n"])
def test_reads_arrows_and_their_keyboard_forms(route):
    assert read(route) == [(3, 1, -1, 4, False), (4, 1, -1, 5, True)]


def test_reads_every_direction_and_a_bump():
    assert read("S v S ^ K > L <- K > L > M v G") == read("S↓S↑K→L←K→L→M↓G")
    assert [a for _, a, *_ in read("S↓S↑K→L←K→L→M↓G")] == [2, 0, 1, 3, 1, 1, 2]


@pytest.mark.parametrize(
    ("route", "cause"),
    [
        ("S→G", "S→ leads to N, not to G"),
        ("S>K>L>M>G", "S→ leads to N, not to K"),
        *[(route, "must end at the goal") for route in ("S→N", "S→N→G↑M↓G", "G→G")],
        *[(route, "cannot be read") for route in ("", "S", "SNG", "S→X→G", "S→N→")],
    ],
)
def test_refuses_a_route_that_cannot_be_walked(route, cause):
    with pytest.raises(ValueError, match=cause):
        read(route)
