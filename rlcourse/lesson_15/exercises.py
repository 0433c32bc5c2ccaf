"""Exercises on evaluating a policy from a log."""

from numpy.random import Generator

from rlcore.teaching.checking import Question, Task
from rlcore.teaching.checking.tasks import Case
from rlcourse import cases
from rlcourse.cases import Numbers, Rows


def doubly_robust(ratios: Numbers, rewards: Numbers, Q: Numbers, V: Numbers, gamma: float) -> float:
    G = 0.0
    for t in reversed(range(len(rewards))):
        G = V[t] + ratios[t] * (rewards[t] + gamma * G - Q[t])
    return G


def random_episode(rng: Generator, size: int) -> Case:
    rewards, Q, V = cases.table(rng, 3, size)
    return cases.ratios(rng, size), rewards, Q, V, cases.fraction(rng)


def weighted_per_decision(ratios: Rows, rewards: Rows) -> float:
    W, value = [1.0] * len(rewards), 0.0
    for t in range(max(map(len, rewards))):
        running = [i for i in range(len(rewards)) if t < len(rewards[i])]
        for i in running:
            W[i] *= ratios[i][t]
        value += sum(W[i] * rewards[i][t] for i in running) / sum(W)
    return value


def random_log(rng: Generator, size: int) -> Case:
    lengths = [1 + cases.index(rng, size) for _ in range(1 + cases.index(rng, size))]
    ratios = [[ratio or 4.0 for ratio in cases.ratios(rng, T)] for T in lengths]
    return ratios, [cases.numbers(rng, T) for T in lengths]


EXERCISES = {
    "15.1": Question(
        (10 / 3, 2, 25 / 11),
        {
            "You swapped the first two. Ordinary IS divides by the number of episodes.": (
                2,
                10 / 3,
                25 / 11,
            ),
            "You pooled the probabilities. Each row has its own.": (2.25, 2.25, 32 / 11),
            "You took b to be 0.5. Each row has its own probability.": (3, 18 / 7, 49 / 19),
            "The third user was left alone, which π does with probability 0.25.": (
                10 / 3,
                10 / 7,
                49 / 19,
            ),
            "Your ratios are upside down. The target goes on top.": (14 / 9, 2, 49 / 19),
            "The effective size is (Σρ)² / Σρ². You left out a square.": (10 / 3, 2, 5 / 11),
            "Only equal weights are worth all three episodes.": (10 / 3, 2, 3),
        },
        "Find each row's ratio first: π of the logged action, over the recorded probability.",
    ),
    "15.2": Question(
        (0.85, 0.05),
        {
            "Exploring can pick the greedy action too, and the log must count both ways.": (
                0.8,
                0.05,
            ),
            "That is the chance of exploring at all. It is shared among four actions.": (0.8, 0.2),
            "The greedy action is right. The other gets only its share of ε.": (0.85, 0.2),
            "You shared ε among the other three. This app draws from all four.": (0.8, 0.2 / 3),
            "That is the chance once the app is exploring. Multiply it by ε.": (0.85, 0.25),
        },
        "Record the whole chance of the action, by whichever route it could have been chosen.",
    ),
    "15.3": Task(
        doubly_robust,
        [([2.0], [3.0], [1.0], [0.5], 1.0)],
        random_case=random_episode,
        mistakes={
            "That is the per-decision return. Add V, and take away the weighed Q.": {
                "V[t] + ": "",
                " - Q[t]": "",
            },
            "V takes no ratio of its own step: it is already an average over π.": {
                "V[t] + ratios[t] * (": "ratios[t] * (V[t] + "
            },
            "Q belongs to the logged action, so it must be weighed by that action's ratio.": {
                " - Q[t])": ") - Q[t]"
            },
            "You take away V. It is Q, the guess for the logged action, that goes.": {
                "- Q[t]": "- V[t]"
            },
            "You add Q. It is V, the guess for the state, that is added.": {"V[t] +": "Q[t] +"},
            "The discount is missing. All that comes after this step takes γ.": {"gamma * G": "G"},
            "You went forwards. Each step needs the result for the steps after it.": {
                "reversed(range(len(rewards)))": "range(len(rewards))"
            },
        },
    ),
    "15.4": Task(
        weighted_per_decision,
        [([[1.0], [1.0, 1.0]], [[0.0], [0.0, 4.0]])],
        random_case=random_log,
        starter={"/ sum(W)": "/ sum(W[i] for i in running)"},
        mistakes={
            "That is plain per-decision IS. Divide by the weights, not by their number.": {
                "/ sum(W)": "/ len(W)"
            },
            "An ended episode keeps its last weight. It does not go back to 1.": {
                "/ sum(W)": "/ sum(W[i] if i in running else 1 for i in range(len(W)))"
            },
            "Your weight is the latest ratio alone. It needs all of them so far.": {"*=": "="},
            "You stop with the shortest episode. The later rewards count too.": {"max(": "min("},
        },
    ),
}
