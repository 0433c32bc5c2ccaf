"""Blackjack as an exact MDP: an infinite deck, and no bonus for a natural."""

from collections import defaultdict
from functools import cache
from itertools import product

import numpy as np

from rlcore._engine import checks
from rlcore.arrays import Table
from rlcore.mdp import MDP

CARDS = {card: (4 if card == 10 else 1) / 13 for card in range(1, 11)}  # 1 is the ace
Hand = tuple[int, bool]  # the total, and whether an ace in it counts as 11


@cache
def blackjack() -> MDP:
    """200 states; action 0 sticks and 1 hits. The dealer sticks on every 17.

    A table over states reshapes to (2, 10, 10): usable ace, player 12 to 21, dealer ace to ten.
    """
    P: list[object] = []
    start = np.zeros(200)
    for usable, player, dealer in product((False, True), range(12, 22), CARDS):
        payouts: dict[int, float] = defaultdict(float)
        for (total, _), chance in _draw_to(17, _add((0, False), dealer)).items():
            payouts[1 if total > 21 else int(np.sign(player - total))] += chance
        stick = [(chance, None, payout, True) for payout, chance in payouts.items()]
        hit: list[tuple[float, int | None, int, bool]] = []
        for card, chance in CARDS.items():
            total, ace = _add((player, usable), card)
            bust = total > 21
            to = None if bust else blackjack_state(total, dealer, ace)
            hit.append((chance, to, -1 if bust else 0, bust))
        # Below 12 a card cannot hurt, so the game starts once the player has drawn that far.
        start[len(P)] = CARDS[dealer] * _draw_to(12, (0, False)).get((player, usable), 0)
        P.append([stick, hit])
    return MDP.from_table(P, start)


def blackjack_state(player: int, dealer: int, usable_ace: bool) -> int:
    """The number of a state. The dealer's ace is 1."""
    player, dealer = checks.whole("player", player, 12, 21), checks.whole("dealer", dealer, 1, 10)
    return checks.flag("usable_ace", usable_ace) * 100 + (player - 12) * 10 + dealer - 1


def stick_from(total: int) -> Table:
    """The Blackjack policy that hits below `total` and sticks otherwise."""
    sticks = np.arange(200) % 100 // 10 + 12 >= checks.whole("total", total, 12, 22)
    return np.column_stack([sticks, ~sticks]).astype(float)


def _add(hand: Hand, card: int) -> Hand:
    total, usable = hand[0] + card, hand[1]
    if card == 1 and total <= 11:
        return total + 10, True
    if usable and total > 21:
        return total - 10, False
    return total, usable


@cache
def _draw_to(enough: int, hand: Hand) -> dict[Hand, float]:
    """The distribution of final hands for someone who draws until the total is `enough`."""
    if hand[0] >= enough:
        return {hand: 1.0}
    finals: dict[Hand, float] = defaultdict(float)
    for card, chance in CARDS.items():
        for final, later in _draw_to(enough, _add(hand, card)).items():
            finals[final] += chance * later
    return dict(finals)
