"""All that is known about each LMS, in one module for each."""

from autograder.formats.sheet import Row
from autograder.lms.base import NO_LMS, Lms
from autograder.lms.blackboard import Blackboard
from autograder.lms.brightspace import Brightspace
from autograder.lms.canvas import Canvas
from autograder.lms.gradescope import Gradescope
from autograder.lms.moodle import Moodle, MoodleGradeExport

# Those whose file names tell most come first: Canvas's are little more than two numbers.
SYSTEMS = (Gradescope(), Blackboard(), Brightspace(), Moodle(), Canvas())
SHEET_WRITERS = (*SYSTEMS[1:], MoodleGradeExport())


def lms_named(name: str) -> Lms:
    return next((each for each in SYSTEMS if each.name == name), NO_LMS)


def lms_of_sheet(header: Row) -> Lms:
    """Return the LMS that writes this header, or `NO_LMS`."""
    return next((each for each in SHEET_WRITERS if each.wrote_sheet(header)), NO_LMS)
