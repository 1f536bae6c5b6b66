"""For `hand_in`: each handout as it was given, and the grader's limits."""

import json
from functools import cache
from pathlib import Path

from lib.runner import Handout, Limits, cells_of

LIB = Path(__file__).resolve().parent.parent


@cache
def handouts() -> dict[str, Handout]:
    """By lesson. The notebook itself cannot serve, since the student writes into it."""
    paths = sorted(LIB.glob("examples/*.handout"))
    return {path.stem: Handout(cells_of(json.loads(path.read_bytes()))) for path in paths}


def course_limits() -> Limits:
    path = LIB / "limits.json"
    return Limits(**json.loads(path.read_bytes())) if path.exists() else Limits()
