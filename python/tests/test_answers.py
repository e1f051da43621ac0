import io
import json
import math
import pickle
import subprocess
import sys
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import pytest
import ways


def test_founding_problems():
    assert ways.count("zoo", n=100_000) == 8379
    assert ways.Model("lunch").terms(n=[1, 2]) == [5, 14]
    assert ways.count("gift", input="3 2\nBS\nBS\nEX\n") == ways.count("gift", map=["BS", "BS", "EX"]) == 9


def test_package(command):
    assert ways.__version__ in command("--version")
    assert ways.models() == [line.split()[0] for line in command("models").splitlines()]
    assert {"py.typed", "_native.pyi"} <= {file.name for file in Path(ways.__file__).parent.iterdir()}
    script = "import sys, ways; print({'numpy', 'networkx', 'sympy', 'IPython'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", script]).strip() == b"set()"


def test_numbers_of_any_size():
    assert ways.count("sequence n of 1..10", n=20_000) == 10**20_000
    assert ways.count("sequence n of 0..1; weight -3 * x[i]", n=101) == (-3)**101
    assert ways.solve('sequence n of 0..1; average not "1"', n=20_000) == Fraction(1, 2**20_000)
    third = ways.solve("sequence 1 of 1..3; average x[1] == 1", digits=6000)
    assert isinstance(third, Decimal) and str(third) == "0." + "3" * 6000


def test_moduli():
    assert ways.count("zoo", n=20, exact=True) == 54608393
    assert ways.count("zoo", n=20) == ways.count("zoo", n=20, mod=None) == 54608393 % 9901
    assert ways.count("zoo", n=20, mod=1) == 0
    assert ways.count("sequence 99 of 0..1", mod=1e9 + 7) == pow(2, 99, 10**9 + 7)
    for options in {"mod": 0}, {"mod": -1}, {"mod": 2**63}, {"mod": 7, "exact": True}, {"mod": 7, "digits": 0}:
        with pytest.raises(ways.InvalidError):
            ways.count("zoo", n=3, **options)


def test_no_outcome():
    text = "sequence 2 of 0..1; require sum(x) == 3; maximize sum(x)"
    assert (ways.count(text), ways.solve(text), ways.Model(text).best()) == (0, None, (None, None))
    assert ways.solve(text + "; otherwise -1") == -1
    assert ways.solve(text + '; otherwise "NO"') == "NO"


@pytest.mark.parametrize("lengths", [range(5), range(9, 0, -4), range(0), range(3, 4), [7], [], [100, 200], (3, 0, 3),
                                     [1, 2, 3, 5, 7, 7, 4, 1, 9]])
def test_terms_are_the_counts(lions, lengths):
    assert lions.terms(n=lengths) == [lions.count(n=n) for n in lengths]


def test_tables_and_cases():
    subsets = ways.Model("sequence n of 0..1; require sum(x) == k")
    assert subsets.terms(n=range(4), k=[-2, 0, 2]) == [[0, 1, math.comb(n, 2)] for n in range(4)]
    assert subsets.terms(k=range(2), n=[]) == [[], []]
    assert subsets.terms(n=4, k=2) == [6]
    cases = ways.Model("input t cases, n; sequence n of 1..k")
    assert cases.terms(input="3 1 2 3", k=2) == [2, 4, 8]
    assert cases.terms(input="2 1 2", k=[2, 3]) == [[2, 3], [4, 9]]
    assert cases.terms(input="0", k=2) == []
    with pytest.raises(ways.InvalidError, match=r"call terms\(\)"):
        cases.count(input="2 1 2", k=2)
    assert ways.Model("streak").solutions(n=range(1, 4), k=2) == [0, Fraction(1, 4), Fraction(3, 8)]


def test_terms_come_as_they_are_done(lions):
    seen = []

    def take(values, count):
        seen.append((values["n"], count))
        if count > 10:
            raise EOFError

    with pytest.raises(EOFError):
        lions.terms(n=range(10**18), on_term=take)
    assert seen == [(0, 1), (1, 3), (2, 7), (3, 17)]


def test_by():
    bits = ways.Model("sequence n of 0..1; require sum(x) >= 1")
    assert bits.by("sum(x) * scale", n=3, scale=-2) == {-6: 1, -4: 3, -2: 3}
    assert bits.by("sum(x)", n=range(3)) == [{}, {1: 1}, {1: 2, 2: 1}]


def test_sources_and_inputs(tmp_path):
    file, numbers = tmp_path / "my model.ways", tmp_path / "input"
    file.write_text("input n\nsequence n of 0..1", encoding="utf-16")
    numbers.write_text("5")
    for source in file, str(file):
        for given in "5", b"5", numbers, io.StringIO("5"):
            assert ways.count(source, input=given) == 32
    model = pickle.loads(pickle.dumps(ways.Model(file, input=io.BytesIO(b"5"), mod=7)))
    assert (model.count(), model.count(), model.count(exact=True), model.parameters) == (4, 4, 32, ("n",))
    assert model.text.startswith("input n")
    with pytest.raises(FileNotFoundError):
        ways.Model("missing.ways")


def test_a_parameter_goes_before_an_option():
    assert ways.Model("sequence timeout of 1..self", timeout=60).count(timeout=2, self=3) == 9


def test_checkpoint(lions, tmp_path):
    assert lions.terms(n=range(3), checkpoint=tmp_path / "work") == [1, 3, 7]
    assert any((tmp_path / "work").iterdir())
    (tmp_path / "file").touch()
    with pytest.raises(ways.FileError) as caught:
        lions.count(n=3, checkpoint=tmp_path / "file" / "work")
    assert isinstance(caught.value, OSError) and "work" in str(caught.value)


def test_explain_and_emit(command):
    zoo = ways.Model("zoo")
    assert str(zoo.explain()) + "\n" == command("explain", "zoo")
    assert json.loads(zoo.explain(n=3).format("json")) == json.loads(command("explain", "zoo", "n=3", "--format=json"))
    assert zoo.emit() == command("emit", "zoo")
    assert subprocess.check_output([sys.executable, "-c", zoo.emit("python")], input=b"4").strip() == b"41"


def test_formula(lions, command):
    formula = lions.formula()
    assert (formula.numerator, formula.denominator, formula.order, formula.valid_from) == ((1, 1), (1, -2, -1), 2, 2)
    assert formula.format("oeis") == command("formula", "zoo", "--format", "oeis")
    assert lions.formula(offset=2).terms[0] == 7
    assert ways.Model("sequence 4500 * n of 1..10").formula().signature == (10**4500,)
    assert lions.check("a(n) = 2*a(n-1) + a(n-2) for n > 4") == ways.Verdict(True, 5)
    assert not lions.check("a(n) = 3*a(n-1)") and lions.check("a(n) = 3*a(n-1)").fails_at == 2
    with pytest.raises(ways.InvalidError):
        lions.check("a(n) = 2 *")


def test_sympy(lions, need):
    sympy = need("sympy")
    z, n = sympy.symbols("z n")
    formula = lions.formula(offset=1)
    assert sympy.Poly(sympy.sympify(formula).series(z, n=5).removeO()).all_coeffs() == [41, 17, 7, 3, 0]
    assert lions.check(formula.recurrence()) and formula.polynomial() is None
    pairs = ways.Model("sequence n of 0..1; require count(1) == 2; require i % 2 == 1 or x[i] == 0")
    closed = pairs.formula().polynomial()
    assert [closed.subs(n, k) for k in range(9)] == pairs.terms(n=range(9))
    assert ways.count("input p as fraction; sequence n of 0..1; weight p * x[i]", p=sympy.Rational(1, 3),
                      n=sympy.Integer(2)) == Fraction(1, 9)
