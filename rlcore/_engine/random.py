"""Random numbers inside compiled code: SFC64, the generator that NumPy ships under that name.

A NumPy Generator for each run would cost more to set up than a short run takes.
"""

import numpy as np

from rlcore._engine import checks
from rlcore._engine.compiling import jitable
from rlcore._engine.records import Record, record, record_type

u64 = np.uint64
STATE = record_type(**dict.fromkeys(["a", "b", "c", "count", "key_a", "key_b", "key_c"], "u8"))


def generator(seed: int) -> Record:
    rng = record(STATE)
    sequence = np.random.SeedSequence(checks.whole("seed", seed, 0, 2**128))
    rng.key_a, rng.key_b, rng.key_c = sequence.generate_state(3, u64)
    return rng


@jitable
def begin_run(rng: Record, run: int) -> None:
    """Start the stream of (seed, run). That of run 0 is `np.random.SFC64(seed)`."""
    rng.a = rng.key_a + u64(run) * u64(0x9E3779B97F4A7C15)  # 2^64 / φ spreads out the runs
    rng.b, rng.c, rng.count = rng.key_b, rng.key_c, u64(1)
    for _ in range(12):
        fraction(rng)


@jitable
def fraction(rng: Record) -> float:
    """A number in [0, 1)."""
    b, c = rng.b, rng.c
    bits = rng.a + b + rng.count
    rng.count += u64(1)
    rng.a = b ^ (b >> u64(11))
    rng.b = c + (c << u64(3))
    rng.c = ((c << u64(24)) | (c >> u64(40))) + bits
    return np.int64(bits >> u64(11)) * 2.0**-53
