"""Which lesson a download is for, if staff have not said: the only one that it can be."""

from collections.abc import Mapping, Sequence

from autograder.errors import LinlabError
from autograder.formats.ids import label
from autograder.formats.text import counted, listed
from autograder.intake.selection import IdentifiedHandIn
from autograder.lms.base import Lms
from autograder.records.term import Term
from autograder.workflow.arrivals import Arrival

ASK = "Nothing was changed. Say which lesson this download is for, with --lesson"


def only_lessons(
    term: Term,
    lms: Lms,
    hand_ins: Sequence[IdentifiedHandIn],
    arrivals: Mapping[str, list[Arrival]],
) -> list[str]:
    """Return the lesson, or the several that this very assignment was graded for before.

    `arrivals` has, for each lesson, the students' files that are that lesson.
    """
    worked = {x.lesson for each in hand_ins for x in each.candidates if x.filled}
    new = {name for name in worked if any(_is_new_work(x) for x in arrivals[name])}
    repeated = {name for name in arrivals if any(_was_graded(x) for x in arrivals[name])}
    # An LMS's upload belongs to one assignment. A plain folder may hold last week's file again.
    possible = new | repeated if lms.name or not new else new
    possible = possible or worked or set(arrivals) or _for_unreadable_files(term, hand_ins)
    if not possible:
        causes = [f"{label(x.hand_in.person)}: {c.cause}" for x in hand_ins for c in x.candidates]
        raise LinlabError(
            " ".join(["No file here is a released lesson, so nothing was graded.", *causes[:5]])
            + " To record them as needing attention, name the lesson with --lesson."
        )
    if len(possible) > 1 and not possible <= repeated:
        found = "".join(f"\n  {name}: {_described(arrivals[name])}" for name in sorted(possible))
        raise LinlabError(
            f"This download has work on several lessons:{found}\n{ASK}, once for each."
        )
    for name in possible - repeated if lms.name else ():
        _refuse_to_replace(term, name, arrivals.get(name, []))
    return sorted(possible)


def _is_new_work(arrival: Arrival) -> bool:
    return arrival.is_new_work and not arrival.choice.is_stopgap


def _was_graded(arrival: Arrival) -> bool:
    return arrival.repeated(arrival.history) is not None


def _for_unreadable_files(term: Term, hand_ins: Sequence[IdentifiedHandIn]) -> set[str]:
    has_work = any(each.unreadable or each.hand_in.problem for each in hand_ins)
    return set(term.course.lessons) if has_work and len(term.course.lessons) == 1 else set()


def _refuse_to_replace(term: Term, lesson: str, arrivals: Sequence[Arrival]) -> None:
    """A download that has none of the uploads graded before may be another assignment's."""
    replaced = [label(each.sender.person) for each in arrivals if each.would_replace]
    if not replaced:
        return
    present = {x.id for each in arrivals for x in each.history.submissions}
    absent = [
        each for each in term.histories(lesson) if each.counted and each.counted.id not in present
    ]
    if absent or len(term.course.lessons) > 1:
        raise LinlabError(
            f"This download would replace the graded {lesson} of "
            f"{listed(dict.fromkeys(replaced))}, but "
            "has none of the uploads that were graded for that lesson. It may be "
            f"another assignment's. {ASK}."
        )


def _described(arrivals: Sequence[Arrival]) -> str:
    new = list(dict.fromkeys(label(each.sender.person) for each in arrivals if _is_new_work(each)))
    known = sum(map(_was_graded, arrivals))
    parts = [f"new from {counted(len(new), 'student')} ({listed(new, 3)})"] if new else []
    parts += [f"{counted(known, 'upload')} graded before"] if known else []
    return "; ".join(parts) or "nothing new"
