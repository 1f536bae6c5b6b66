"""Imported in a real kernel after Run All: scores what is there, with none of the grader's code."""

import hashlib
import inspect
import json
import runpy
import sys

import numpy as np


def print_shares(test_file):
    """By exercise, the share of its tests' weight that the notebook's function passes."""
    notebook, earned, total = vars(sys.modules["__main__"]), {}, {}
    for name, test in runpy.run_path(test_file).items():
        if name.startswith("test_"):
            (mark,) = test.pytestmark
            exercise, weight = mark.args[0], mark.kwargs.get("weight", 1)
            total[exercise] = total.get(exercise, 0) + weight
            earned[exercise] = earned.get(exercise, 0) + weight * _passes(
                test, notebook.get(exercise)
            )
    print("\n" + json.dumps({name: earned[name] / total[name] for name in total}))


def _passes(test, function):
    seed = int.from_bytes(hashlib.sha256(f"0 {test.__name__}".encode()).digest())
    fixtures = {"answer": function, "rng": np.random.default_rng(seed)}
    try:
        test(*(fixtures[name] for name in inspect.signature(test).parameters))
    except Exception:
        return False
    return callable(function)
