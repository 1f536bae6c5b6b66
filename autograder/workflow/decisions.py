"""What staff can decide about one student with `linlab student`. Each can be undone."""

from autograder.course.matching import conflict
from autograder.errors import LinlabError
from autograder.formats.text import listed
from autograder.people import Person
from autograder.records.notes import Kind
from autograder.records.submissions import Submission
from autograder.records.term import Term

LATEST, AUTOMATIC = "latest", "auto"


def student_named(term: Term, text: str) -> Person:
    if person := term.students.named(text):
        return person
    namesakes = [
        x.id for x in term.students.people.values() if text.casefold() in x.name.casefold()
    ]
    advice = (
        f"By name, it could be: {listed(namesakes)}."
        if namesakes
        else "The ids are in each lesson's scores.csv."
    )
    raise LinlabError(f"Nobody on record has the id, username or email `{text}`. {advice}")


def use(term: Term, student: str, choice: str, lesson: str) -> None:
    """Make one submission count, even if a later one comes. `LATEST` undoes that."""
    if choice.casefold() == LATEST:
        term.notes.add(Kind.USE, student, _one_lesson(term, student, lesson))
    else:
        submission = _submission(term, student, choice)
        term.notes.add(Kind.USE, student, submission.lesson, submission.id)


def set_aside(term: Term, student: str, number: str) -> None:
    submission = _submission(term, student, number)
    term.notes.add(Kind.SET_ASIDE, student, submission.lesson, submission.id)


def set_days_late(term: Term, student: str, days: str, lesson: str) -> None:
    """It holds for the submission that counts now. `AUTOMATIC` undoes it."""
    if not days.isdecimal() and days.casefold() != AUTOMATIC:
        raise LinlabError(f"--days-late takes a whole number of days, or `{AUTOMATIC}`.")
    history = term.history(student, _one_lesson(term, student, lesson))
    if not history.counted:
        raise LinlabError(f"{student} has no submission that counts for {history.lesson}.")
    upload = history.original(history.counted)
    term.notes.add(
        Kind.DAYS_SET, student, history.lesson, upload.id, int(days) if days.isdecimal() else None
    )


def join(term: Term, student: str, text: str) -> list[str]:
    """Make another id this student's too. Returns remarks."""
    person, other = term.students.people[student], student_named(term, text)
    if other.id == student:
        return [f"`{text}` is this student already."]
    both = [
        name
        for name in term.lessons
        if all(term.history(x, name).counted for x in (student, other.id))
    ]
    term.students.join(student, other.id)
    remarks = (
        [f"Both ids had handed in {listed(both)}. Check below which one counts."] if both else []
    )
    if conflict(person, other):
        remarks.append(f"The LMS has them as two people. To undo this, use --separate {other.id}.")
    return remarks


def separate(term: Term, student: str, other: str) -> None:
    """Undo a join. It takes effect when the records are next opened."""
    if other == student or other not in term.students.ids_of(student):
        joined = listed(each for each in term.students.ids_of(student) if each != student)
        raise LinlabError(
            f"`{other}` was not joined to {student}. Those that were: {joined or 'none'}."
        )
    term.notes.add(Kind.SEPARATE, student, value=other)


def _submission(term: Term, student: str, number: str) -> Submission:
    own = {str(x.id): x for name in term.lessons for x in term.history(student, name).submissions}
    if number.lstrip("#") not in own:
        raise LinlabError(f"{student} has no submission {number}. Theirs are: {listed(own, 50)}.")
    return own[number.lstrip("#")]


def _one_lesson(term: Term, student: str, named: str) -> str:
    own = [name for name in term.lessons if term.history(student, name).submissions]
    if not named and len(own) != 1:
        raise LinlabError(
            f"Say which lesson, with --lesson. {student} has handed in {listed(own)}."
        )
    return named or own[0]
