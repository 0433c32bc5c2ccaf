"""Progress, Ctrl-C, memory, and compiled code kept on disk."""

import os
import shutil
import sys
import tempfile
import threading
from pathlib import Path

import numpy as np
import pytest
from core_helpers import ESTIMATORS, PACKAGE, assert_close, python, random_problem

import rlcore as rl
from rlcore import sampling
from rlcore._engine import checks, threads
from rlcore.logs import tallies

CLIFF = rl.worlds.cliff_walking()
linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limits and users")


def test_a_short_call_shows_no_bar(capsys, monkeypatch):
    monkeypatch.setattr(threads, "PATIENCE", 1e6)
    rl.train(rl.Sarsa(0.5), CLIFF, 500, 20)
    rl.sample(CLIFF, rl.uniform(CLIFF), 5)
    assert capsys.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("before", "disabled", "shown"),
    [("", "", True), ("", "1", False), ("threads.show_progress.set(False)", "", False)],
)
def test_a_long_call_shows_a_bar_unless_told_not_to(before, disabled, shown):
    code = f"""
        import contextlib, io, time, rlcore as rl
        from rlcore._engine import running, threads
        threads.PATIENCE, real = 0, running.compiled
        running.compiled = lambda *x: lambda *y: (time.sleep(0.3), real(*x)(*y))
        {before}
        for learner in (rl.Sarsa(0.5), rl.learner(rl.Sarsa, compile=False)(0.5)):
            with contextlib.redirect_stderr(io.StringIO()) as printed:
                rl.train(learner, rl.worlds.corridor(), 3)
            print("episodes" in printed.getvalue())
    """
    assert python(code, TQDM_DISABLE=disabled).split() == [str(shown)] * 2


@pytest.mark.skipif(os.name != "posix", reason="sends itself a signal")
def test_ctrl_c_stops_each_call_and_its_threads():
    # Each call gets Ctrl-C on entering the named function. The first three would run for hours.
    code = """
        import signal, threading
        import numpy as np, rlcore as rl
        from rlcore import sampling
        from rlcore._engine import running
        from rlcore.logs import tallies
        from rlcore.exact import linear

        signal.signal(signal.SIGINT, signal.default_int_handler)
        wall = rl.MDP.from_table([[[(1, 0, -1, False)]]])
        chain = rl.worlds.corridor(5000)
        b = rl.uniform(chain)
        log, endless = rl.sample(chain, b, 2), rl.sample(wall, [[1]], 100)

        def idle(env, Q):
            S = env.reset()
            while not env.done:
                env.choose(Q, S)

        def ctrl_c():
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)

        def interrupt(call, module, name, kernel=True):
            original, once = getattr(module, name), threading.Lock()

            def announced(function):
                return lambda *a, **k: (once.acquire(False) and ctrl_c(), function(*a, **k))[1]

            patched = (lambda *args: announced(original(*args))) if kernel else announced(original)
            setattr(module, name, patched)
            try:
                call()
            except KeyboardInterrupt:
                print("stopped")
            setattr(module, name, original)
            for thread in threading.enumerate():
                if thread is not threading.main_thread() and "tqdm" not in type(thread).__module__:
                    while thread in threading.enumerate():
                        threading.Event().wait(0.01)

        before = rl.train(rl.Sarsa(0.5), chain, 2).values
        long = dict(episodes=10**5, runs=2, max_steps=10**8)
        interrupt(lambda: rl.train(rl.Sarsa(1), wall, **long), running, "compiled")
        interrupt(lambda: rl.train(rl.learner(idle)(), wall, 1), running, "compiled")
        interrupt(lambda: rl.replay(rl.NStepSarsa(0.1, 10_000), endless), running, "compiled")
        interrupt(lambda: rl.sample(wall, [[1]], 1000), sampling, "compiled")
        interrupt(lambda: rl.weighted_is(log, b, b), tallies, "compiled")
        interrupt(lambda: rl.exact.v_star(chain), linear, "splu", kernel=False)
        print((rl.train(rl.Sarsa(0.5), chain, 2).values == before).all())
    """
    assert python(code).split() == ["stopped"] * 6 + ["True"]


@pytest.mark.parametrize(
    "call",
    [
        lambda: rl.train(rl.Sarsa(0.5), CLIFF, 10**6, 10**6),
        lambda: rl.train(rl.Sarsa(0.5), CLIFF, 1, 10**7),
        lambda: rl.train(rl.Sarsa(0.5), CLIFF, 1000, 10**4, snapshots=range(1000)),
        lambda: rl.train(rl.MonteCarlo(), CLIFF, 1, max_steps=10**8),
        lambda: rl.sample(CLIFF, rl.uniform(CLIFF), 10**9),
        lambda: rl.sample(CLIFF, rl.uniform(CLIFF), 10**6),
        lambda: rl.sample(CLIFF, rl.everywhere(CLIFF, [0, 0, 0, 1]), 10**4),
    ],
)
def test_a_request_beyond_the_memory_limit_is_refused(call):
    with pytest.raises(ValueError, match="limit is 2 GB. Reduce"):
        call()


def test_many_threads_are_no_reason_to_refuse():
    runs = rl.train(rl.MonteCarlo(), rl.worlds.corridor(), 1, 64, max_steps=10**7, threads=64)
    assert (runs.lengths == 2).all()


def test_a_log_that_fits_is_not_refused_because_it_began_with_a_long_episode(monkeypatch):
    fork = [(0.95, None, 0, True), (0.05, 1, 0, False)]
    mdp = rl.MDP.from_table([[fork], [[(1, 1, 0, False)]]])
    monkeypatch.setattr(sampling, "FIRST_BATCH", 100)
    monkeypatch.setattr(checks, "MEMORY_LIMIT", 3_000_000)  # these logs take about 1,700,000
    logs = [rl.sample(mdp, [[1], [1]], 2000, seed=seed, max_steps=1000) for seed in range(100)]
    assert any(log.truncated[0] for log in logs)
    assert all(len(log) == 2000 for log in logs)


def test_working_in_batches_changes_nothing(monkeypatch):
    mdp, pi, b = random_problem(0)
    whole = rl.sample(mdp, b, 500)
    estimates = [estimator(whole, pi, b, visits="first") for estimator in ESTIMATORS]
    monkeypatch.setattr(sampling, "FIRST_BATCH", 1)
    monkeypatch.setattr(tallies, "STEPS_AT_A_TIME", 3)
    assert list(rl.sample(mdp, b, 500)) == list(whole)
    assert_close([estimator(whole, pi, b, visits="first") for estimator in ESTIMATORS], estimates)


@linux
def test_under_a_lower_limit_of_the_system():
    code = """
        import os, resource, rlcore as rl
        mdp = rl.worlds.cliff_walking()
        def train(runs): return rl.train(rl.Sarsa(0.5), mdp, 1, runs, threads=2)
        def sample(episodes): return rl.sample(mdp, rl.uniform(mdp), episodes)
        train(2), sample(1)
        used = int(open("/proc/self/statm").read().split()[0]) * os.sysconf("SC_PAGE_SIZE")
        resource.setrlimit(resource.RLIMIT_AS, (used + 300_000_000,) * 2)
        for call, size in [(train, 10**6), (sample, 15_000)]:
            try:
                call(size)
            except ValueError as error:
                print("more than this process can have. Reduce" in str(error), bool(call(2)))
    """
    assert python(code).split() == ["True"] * 4


def copy_package(to):
    shutil.copytree(PACKAGE, to / "rlcore", ignore=shutil.ignore_patterns("__pycache__"))


def double_the_best_value(copy):
    callee = copy / "rlcore/_engine/acting.py"
    callee.write_bytes(callee.read_bytes().replace(b"return top", b"return 2 * top"))


ONE_UPDATE = """
    import rlcore as rl
    mdp = rl.MDP.from_table([[[(1, 0, 1, False)]]])
    print(rl.train(rl.QLearning(1), mdp, 1, init=5, max_steps=1).values.item())
"""


def test_compiled_code_is_reused_until_a_callee_is_edited(tmp_path):
    copy_package(tmp_path)
    settings = {"NUMBA_DEBUG_CACHE": "1", "NUMBA_DISABLE_JIT": "0", "PYTHONDONTWRITEBYTECODE": ""}
    assert python(ONE_UPDATE, tmp_path, **settings).endswith("6.0")
    again = python(ONE_UPDATE, tmp_path, **settings)
    assert again.endswith("6.0") and "data loaded" in again and "data saved" not in again
    double_the_best_value(tmp_path)
    assert python(ONE_UPDATE, tmp_path, **settings).endswith("11.0")


def test_a_students_rule_reuses_the_compiled_env_until_that_is_edited(tmp_path):
    copy_package(tmp_path)
    settings = {"NUMBA_DEBUG_CACHE": "1", "NUMBA_DISABLE_JIT": "0"}
    code = """
        import rlcore as rl
        @rl.learner
        def mine(env, Q):
            env.episode(Q)
            Q[0, 0] = rl.best(Q, 0) + 1
        print(rl.train(mine(), rl.MDP.from_table([[[(1, 0, 1, True)]]]), 1, init=5).values.item())
    """
    python(code, tmp_path, **settings)
    again = python(code.replace("+ 1", "+ 2"), tmp_path, **settings)
    assert again.endswith("7.0") and "data loaded" in again and "data saved" not in again
    double_the_best_value(tmp_path)
    assert python(code, tmp_path, **settings).endswith("11.0")


def test_a_damaged_cache_file_is_made_again(tmp_path):
    copy_package(tmp_path)
    settings = {"NUMBA_DEBUG_CACHE": "1", "NUMBA_DISABLE_JIT": "0", "PYTHONDONTWRITEBYTECODE": ""}
    python(ONE_UPDATE, tmp_path, **settings)
    for pattern, share in [("*.nbi", 0), ("*.nbc", 0.5)]:
        files = list(tmp_path.rglob(pattern))
        for file in files:
            file.write_bytes(file.read_bytes()[: int(share * file.stat().st_size)])
        again = python(ONE_UPDATE, tmp_path, **settings)
        assert files and again.endswith("6.0") and "data saved" in again


@pytest.mark.skipif(os.name != "posix", reason="sends itself a signal")
def test_stopping_a_rule_that_is_stuck_says_to_restart():
    code = """
        import signal, threading, rlcore as rl
        from rlcore._engine import threads

        @rl.learner
        def stuck(env, Q, spin):
            env.episode(Q)
            while spin:
                Q[0, 0] += 1

        signal.signal(signal.SIGINT, signal.default_int_handler)
        rl.train(stuck(False), rl.worlds.corridor(), 1)
        threads.GRACE, main = 0.2, threading.main_thread().ident
        threading.Timer(1, signal.pthread_kill, [main, signal.SIGINT]).start()
        try:
            rl.train(stuck(True), rl.worlds.corridor(), 1)
        except RuntimeError as error:
            print(error)
    """
    assert "Restart the kernel" in python(code)


@linux
def test_a_read_only_install_with_no_home():
    with tempfile.TemporaryDirectory() as name:
        root = Path(name)
        copy_package(root)
        for path in [root, *root.rglob("*")]:
            path.chmod(0o555)
        # Root may write anywhere, until it drops its capabilities.
        code = f"""
    import ctypes, os
    header, nothing = (ctypes.c_uint32 * 2)(0x20080522, 0), (ctypes.c_uint32 * 6)()
    assert ctypes.CDLL(None).capset(header, nothing) == 0
    {ONE_UPDATE}"""
        nowhere = {key: name for key in ("HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR")}
        before = set(root.rglob("*"))
        assert python(code, root, **nowhere) == "6.0"
        assert set(root.rglob("*")) == before


def test_importing_loads_no_pictures_widgets_or_gymnasium():
    code = "import sys, rlcore; print({'matplotlib', 'ipywidgets', 'gymnasium'} & set(sys.modules))"
    assert python(code) == "set()"


def test_calls_from_several_threads_do_not_disturb_each_other():
    results = {}

    def work(i):
        results[i] = rl.train(rl.QLearning(0.5), CLIFF, 200, 10).values

    workers = [threading.Thread(target=work, args=[i]) for i in range(4)]
    for worker in workers:
        worker.start()
    for worker in workers:
        worker.join()
    assert all(np.array_equal(results[0], results[i]) for i in range(1, 4))
