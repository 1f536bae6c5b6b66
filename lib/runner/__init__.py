"""Finds the answers in a notebook, and runs them. The grader and `hand_in` both use this code.

An answer is what the notebook leaves under the exercise's name after Restart and Run All, going on
past errors. `plans` says which code is run to find that out, `attempts` in which order, `run`
sends it to a fresh process, and `session` is that process's side.

The grader loads this package under a name of its own, so its imports are relative, and it needs
nothing else of `lib`.
"""

from pathlib import Path

from .attempts import Attempt, Runner
from .cells import (
    INLINE_PICTURE,
    POINTS_NOTICE,
    Cell,
    Json,
    cells_of,
    dig,
    normalize_line,
    serialize,
    with_pictures_attached,
)
from .concepts import Concept, Option, UnclearAnswer
from .flaws import failed_need, flaw_in_form
from .handout import ANSWER_SUFFIX, BY_HAND, Handout, identify_lesson
from .helper_files import HELPER_SUFFIXES, files_beside, files_named, packed, unpacked
from .kinds import CLASS, CONCEPT, FUNCTION, KINDS, PLOT, REPAIR, VARIABLE, Kind
from .limits import MEGABYTE, ONE_THREAD, Limits, off_limits_use, out_of_time
from .notebook import Notebook, Origin, Step
from .plans import Plan
from .run import Process, Run, StudentCodeAborted
from .session import Session, ipython_shell, prepare_interpreter
from .statements import UNPARSABLE, split_cell
from .written import STRAY, WrittenAnswers

FOLDER = Path(__file__).parent

__all__ = [
    "FOLDER",
    "ANSWER_SUFFIX",
    "BY_HAND",
    "CLASS",
    "CONCEPT",
    "FUNCTION",
    "KINDS",
    "PLOT",
    "POINTS_NOTICE",
    "REPAIR",
    "VARIABLE",
    "Concept",
    "Kind",
    "Option",
    "UnclearAnswer",
    "split_cell",
    "HELPER_SUFFIXES",
    "INLINE_PICTURE",
    "MEGABYTE",
    "ONE_THREAD",
    "STRAY",
    "UNPARSABLE",
    "Attempt",
    "Cell",
    "Handout",
    "Json",
    "Limits",
    "Notebook",
    "Origin",
    "Plan",
    "Process",
    "Run",
    "Runner",
    "Session",
    "Step",
    "StudentCodeAborted",
    "WrittenAnswers",
    "cells_of",
    "dig",
    "failed_need",
    "files_beside",
    "files_named",
    "flaw_in_form",
    "identify_lesson",
    "ipython_shell",
    "normalize_line",
    "off_limits_use",
    "out_of_time",
    "packed",
    "prepare_interpreter",
    "serialize",
    "unpacked",
    "with_pictures_attached",
]
