"""Work on background threads, while the caller's thread shows progress and listens for Ctrl-C."""

import os
import threading
import time
from collections.abc import Callable, Sequence
from contextvars import ContextVar
from typing import Any

import numpy as np
from tqdm import tqdm

from rlcore._engine.records import Record

PATIENCE = 1.0  # seconds of work before a progress bar appears
GRACE = 3.0  # seconds that a thread may take to stop
show_progress = ContextVar("show_progress", default=True)  # a lab has its own sign of work


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def progress_bar(total: int, unit: str = "episodes", **options: Any) -> tqdm:
    if not show_progress.get():  # otherwise TQDM_DISABLE decides
        options["disable"] = True
    return tqdm(total=total, unit=f" {unit}", unit_scale=True, leave=False, **options)


def run_all(tasks: Sequence[Callable[[], None]], nows: Sequence[Record], episodes: int) -> None:
    """Run each task on a thread. Each has an `env.now`, which tells its progress and stops it."""
    errors: list[BaseException] = []

    def guarded(task: Callable[[], None], ended: threading.Event) -> None:
        try:
            with np.errstate(all="ignore"):  # as plain Python, the generator wraps on purpose
                task()
        except BaseException as error:
            errors.append(error)
            _stop(nows)
        ended.set()

    # Events, since Ctrl-C during Thread.join can make a running thread pass for dead.
    endings = [threading.Event() for _ in tasks]
    threads = [
        threading.Thread(target=guarded, args=pair, daemon=True)
        for pair in zip(tasks, endings, strict=True)
    ]
    bar, began = None, time.monotonic()
    try:
        for thread in threads:
            thread.start()
        for ended in endings:
            while not errors and not ended.wait(0.1):
                finished = sum(int(now.progress) for now in nows)
                if bar is not None:
                    bar.update(finished - bar.n)
                elif time.monotonic() - began > PATIENCE:
                    bar = progress_bar(episodes, initial=finished)
    finally:
        _stop(nows)
        if bar is not None:
            bar.close()
        running = [thread for thread in threads if thread.is_alive()]
        if not all(_ends_within(thread, GRACE) for thread in running):
            raise RuntimeError(
                "The rule is stuck in a loop that never ends, and compiled code cannot be stopped "
                "there. Restart the kernel to free the processor. With "
                "@rl.learner(compile=False), Stop works and shows the line."
            ) from None
    if errors:
        raise errors[0]


def _ends_within(thread: threading.Thread, seconds: float) -> bool:
    thread.join(seconds)
    return not thread.is_alive()


def _stop(nows: Sequence[Record]) -> None:
    for now in nows:
        now.max_steps = 0  # which also cuts the episode under way
        now.done = True  # and frees a rule that forgot to step
