import itertools
import pickle
import random
from collections.abc import Sequence

import pytest
import ways

KINDS = [
    "sequence 3 of skip, 1..2",
    "sequence 0 of 0..1",
    "board 2 by 3; piece lion attacks wazir",
    "board 3 by 3; blocked at (2, 2); tile long = 1 by 2; tile dot = 1 by 1",
    "paths 3 by 3; move right, down",
    "board 3 by 3; choose cycle",
    "sequence 4 of 0..1; wrap; up to rotation",
    "graph 3 of 0..1; edge (1, 2)",
    "paths 3; edge (1, 2); edge (2, 3); edge (1, 3); edge (1, 2)",
    "graph 3; edge (1, 2); edge (2, 3); edge (1, 3); choose matching",
]


@pytest.mark.parametrize("text", KINDS)
def test_outcomes_are_the_commands(text, command):
    found = ways.OutcomeList(ways.Model(text).outcomes())
    assert found == command("list", "-e", text).splitlines()
    for format in ("json", "dot") if "edge" in text else ("json", "grid", "svg"):
        assert found.format(format) == command("list", "-e", text, "--format", format)


def test_it_behaves_as_a_list(lions):
    lazy, generator = lions.outcomes(n=3), random.Random(1)
    plain = list(lazy)
    assert isinstance(lazy, Sequence) and len(lazy) == 17 and list(reversed(lazy)) == plain[::-1]
    assert list(zip(lazy, lazy)) == list(zip(plain, plain))
    for _ in range(100):
        part, expected = lazy, plain
        for _ in range(generator.randint(1, 2)):
            ends = [generator.choice([None, generator.randint(-20, 20)]) for _ in range(2)]
            cut = slice(*ends, generator.choice([None, 2, -1, -3]))
            part, expected = part[cut], expected[cut]
        assert (list(part), len(part), bool(part)) == (expected, len(expected), bool(expected))
        assert [part.index(outcome) for outcome in expected] == list(range(len(expected)))
        assert [part.count(outcome) for outcome in plain] == [expected.count(outcome) for outcome in plain]
    for index in 17, -18:
        with pytest.raises(IndexError):
            lazy[index]
    with pytest.raises(ValueError):
        lazy.index(plain[2], 3)


def test_past_a_word():
    digits = ways.Model("sequence 30 of 0..9").outcomes()
    assert digits.size == 10**30 and digits[2**70] == f"{2**70:030}" and digits[-1] == "9" * 30
    assert digits.index("1" * 30) == int("1" * 30)
    assert digits[2**65::10**20].size == 10**10 and digits[2**65::2][2**66] == f"{5 * 2**65:030}"
    with pytest.raises(OverflowError, match="size"):
        len(digits)


def test_listing_needs_no_count():
    vast = ways.Model("board 40 by 40; piece k attacks king").outcomes(max_memory=2**26)
    assert vast and len(vast.first(3)) == 3 and next(iter(vast)) in vast


def test_rejection():
    words = ways.Model('sequence 3 of "ab"\nforbid "aa"').outcomes()
    assert [value in words for value in ("aba", "aab", "ab", "abc", 3)] == [True, False, False, False, False]
    for ask in words.index, words.check:
        with pytest.raises(ways.RejectedError) as caught:
            ask("aab")
        assert caught.value.line == 2
    none = ways.Model("board 3 by 3; tile 1 by 2").outcomes()
    assert not none and list(none) == []
    with pytest.raises(ways.LimitError):
        none.sample()


def test_values_are_copied():
    most = [1, 1]
    words = ways.Model("input most[n]; sequence n of 0..2; require x[i] <= most[i]").outcomes(most=most)
    most[0] = 0
    assert list(words) == ["00", "01", "10", "11"]


def test_samples(lions, command):
    seed = 2**64 - 1
    drawn = lions.sample(3, n=9, seed=seed)
    assert drawn == command("sample", "zoo", "n=9", "--draws=3", f"--seed={seed}").splitlines()
    assert lions.sample(n=9, seed=seed) == lions.outcomes(n=9).sample(seed=seed) == drawn[0]
    assert lions.sample(0, n=9) == [] and pickle.loads(pickle.dumps(drawn)) == drawn
    assert all(a != b for a, b in itertools.combinations([lions.sample(n=99) for _ in range(3)], 2))
    with pytest.raises(ways.InvalidError):
        lions.sample(n=9, seed=-1)
