"""Practice questions, which are not graded, and so can say at once whether an answer is right."""

from typing import Any

import numpy as np

from lib.runner import Concept, UnclearAnswer
from lib.selfcheck.keys import practice_questions
from lib.selfcheck.verdict import Verdict

# By name, the version with fresh numbers that the student has asked for.
_redrawn: dict[str, Concept] = {}


def practice_verdict(name: str, value: Any) -> Verdict:
    if value is None or value is ...:
        return Verdict("not_attempted", f"`{name}` is not answered yet.")
    concept = _redrawn.get(name) or Concept.from_plain(practice_questions()[name]["shown"])
    try:
        is_right, why = concept.judge(concept.read(value))
    except UnclearAnswer as form:
        return Verdict("wrong", f"`{name}` {form}.")
    if is_right:
        more = f'For fresh numbers, run `fresh("{name}")`.' * concept.has_fresh_numbers
        return Verdict("passed", " ".join(filter(None, ["Right.", why, more])))
    return Verdict("wrong", f"Not yet. {why}".strip())


def with_fresh_numbers(name: str) -> Concept:
    template = Concept.from_plain(practice_questions()[name]["template"])
    _redrawn[name] = template.drawn(np.random.default_rng())
    return _redrawn[name]
