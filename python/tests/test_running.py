"""Errors, warnings, limits, signals and threads."""
import pickle
import signal
import threading
import warnings
from concurrent.futures import ThreadPoolExecutor

import pytest
import ways

# It takes hours in little memory.
ENDLESS = ways.Model("sequence n of 0..1; require (i * i) % 1000003 != 5 or x[i] == 0; mod 7", method="sweep")
FAR = 10**12
DOUBTFUL = "input k; sequence 2 of 0..1; require x[k] == 1"


def test_an_error_has_its_parts():
    with pytest.raises(ways.InvalidError) as caught:
        ways.Model("board 8 by 8\npiece k attacks nkight")
    for error in caught.value, pickle.loads(pickle.dumps(caught.value)):
        assert (error.file, error.line, error.column, error.hint) == ("<model>", 2, 17, "did you mean `knight`?")
        assert "nkight" in error.message and "^" in error.excerpt and str(error).startswith("<model>:2:17: ")
    with pytest.raises(ways.InvalidError) as caught:
        ways.count("gift", input="2 2\nBS\nEQ\n")
    assert (caught.value.file, caught.value.line, caught.value.column) == ("input", 3, 2)


def test_slips_in_a_call(lions):
    with pytest.raises(ways.InvalidError, match="did you mean `total`"):
        ways.count("dice", n=2, totl=[7])
    with pytest.raises(ways.InvalidError, match="did you mean `queens`"):
        ways.Model("quens")
    with pytest.raises(ways.InvalidError, match="`n`"):
        lions.count()
    with pytest.raises(TypeError, match="count"):
        ways.Model("zoo", n=3)
    for option in {"timeout": 0}, {"threads": 0}, {"method": "fast"}, {"digits": -1}:
        with pytest.raises(ways.InvalidError):
            lions.count(n=1, **option)


def test_limits(lions):
    with pytest.raises(ways.LimitError, match="timeout="):
        ENDLESS.count(n=FAR, timeout=0.01)
    with pytest.raises(ways.LimitError, match="max_memory="):
        ways.count("board 30 by 30; piece k attacks knight", max_memory=2**20)
    with pytest.raises(ways.LimitError, match=r"mod=10\*\*9\+7"):
        lions.count(n=10**18)


def test_warnings():
    with pytest.warns(ways.ModelWarning) as caught:
        ways.count(DOUBTFUL, k=0)
    assert caught[0].filename == __file__ and caught[0].message.line == 1
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        with pytest.raises(ways.ModelWarning):
            ways.count(DOUBTFUL, k=0)


def test_ctrl_c(lions):
    """The signal comes from the system while the library runs, so only the module can notice it."""
    earlier = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        for _ in range(2):
            signal.setitimer(signal.ITIMER_REAL, 0.1)
            with pytest.raises(KeyboardInterrupt) as caught:
                ENDLESS.count(n=FAR, timeout=60)
            assert caught.value.__context__ is None and lions.count(n=4) == 41
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, earlier)


def test_outcomes_outlive_an_interruption():
    faults = [KeyboardInterrupt]

    def interrupt(told):
        assert isinstance(told.phase, str) and told.memory > 0
        if faults:
            raise faults.pop()

    tilings = ways.Model("board 8 by 8; tile 1 by 2").outcomes(progress=interrupt)
    with pytest.raises(KeyboardInterrupt):
        tilings[5]
    assert tilings.index(tilings[5]) == 5 and tilings.size == 12988816


def test_a_callback_cannot_reenter():
    tilings = ways.Model("board 8 by 8; tile 1 by 2").outcomes(progress=lambda told: tilings[0])
    with pytest.raises(RuntimeError):
        tilings.size


def test_python_runs_beside_a_count():
    """The count has no callback and no end but its time limit, so this loop goes round only if the GIL is free."""
    turns, begun = 0, threading.Event()

    def work():
        begun.set()
        ENDLESS.count(n=FAR, timeout=0.3)

    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(work)
        begun.wait()
        while not running.done():
            turns += ways.count("zoo", n=1) == 3
    assert isinstance(running.exception(), ways.LimitError) and turns > 1


def test_threads_share_a_model_and_its_outcomes(lions):
    cages = lions.outcomes(n=40)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda n: lions.count(n=n), range(200))) == lions.terms(n=range(200))
        assert list(pool.map(lambda rank: cages.index(cages[rank]), range(200))) == list(range(200))
