"""Tries a function on public examples and says the first thing that is wrong.

The grader words its feedback through `observe` and `diagnose`, so it says what `check` said.
"""

from lib.selfcheck.examples import Example, Experiment, Problem
from lib.selfcheck.verdict import diagnose, observe, observe_value

__all__ = ["Example", "Experiment", "Problem", "diagnose", "observe", "observe_value"]
