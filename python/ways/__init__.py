"""Counts the sequences, boards, tilings, routes and subgraphs that obey stated rules.

>>> import ways
>>> ways.count("board 8 by 8; tile 1 by 2")
12988816
>>> ways.Model('sequence n of 0..1; forbid "11"').terms(n=range(6))
[1, 2, 3, 5, 8, 13]
"""
from ._errors import Error, FileError, InvalidError, LimitError, ModelWarning, RejectedError
from ._formula import Formula, Verdict
from ._magic import load_ipython_extension, load_if_in_ipython
from ._model import Best, Explanation, Model, Number, Program, Solution, count, models, solve
from ._native import version as __version__
from ._outcomes import Outcome, OutcomeList, Outcomes
from ._progress import Progress

__all__ = [
    "Best", "Error", "Explanation", "FileError", "Formula", "InvalidError", "LimitError", "Model", "ModelWarning",
    "Number", "Outcome", "OutcomeList", "Outcomes", "Program", "Progress", "RejectedError", "Solution", "Verdict",
    "__version__", "count", "load_ipython_extension", "models", "solve",
]

load_if_in_ipython()
