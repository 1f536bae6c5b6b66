"""One student's whole term, as lines of text for staff."""

from collections.abc import Iterator
from datetime import datetime

from autograder.course.policy import course_total
from autograder.formats.ids import label
from autograder.formats.text import listed
from autograder.lms import lms_named
from autograder.outcome import LessonResult
from autograder.records.history import History
from autograder.records.marks import ManualMark, mark_in_force
from autograder.records.notes import Kind, Note
from autograder.records.submissions import IN_PLACE, STAFF, Submission
from autograder.records.term import Term

SOURCES = {STAFF: "staff", IN_PLACE: "nbgrader's submitted folder"}
NOTE_WORDS = {
    Kind.JOIN: "joined with {value}",
    Kind.SEPARATE: "separated from {value}",
    Kind.USE: "{submission} chosen to count",
    Kind.EXTENDED_TO: "extension until {value}",
    Kind.SET_ASIDE: "{submission} set aside",
    Kind.REMOVED: "{submission} removed",
    Kind.RESTORED: "{submission} brought back",
    Kind.SUBMITTED_AT: "{submission} handed in {value}",
    Kind.MARKED_LATE: "{submission} marked late: {value}",
    Kind.DRAFT: "{submission} is a draft: {value}",
    Kind.DAYS_SET: "{submission} days late: {value}",
    Kind.DAYS_REPORTED: "{submission} days late: {value}",
    Kind.DAYS_CHARGED_BEFORE: "{submission} days late, for its late marker: {value}",
}


def student_report(term: Term, student: str) -> Iterator[str]:
    person = term.students.people[student]
    yield label(person)
    aliases = (f"{x.kind} {x.value}" + f" (in {x.lesson})" * bool(x.lesson) for x in person.aliases)
    yield f"  Known as: {', '.join(aliases)}"
    for id in term.students.ids_of(student):
        yield from (f"  {_note(term, note)}" for note in term.notes.about(id))
    results: dict[str, LessonResult | None] = {}
    for lesson in term.lessons:
        history = term.history(student, lesson)
        results[lesson] = result = (
            term.result(history, history.counted) if history.counted else None
        )
        yield ""
        yield f"{lesson}: {_score(result) if result else 'nothing that counts was handed in'}"
        if result and result.lateness.sentence:
            yield f"  {result.lateness.sentence}"
        yield from (
            f"  {line}" for each in history.submissions for line in _submission(term, history, each)
        )
        yield from (f"  {_note(term, note)}" for note in history.notes if note.kind in NOTE_WORDS)
        yield from (f"  {line}" for line in _marks(term, history))
    total = course_total(results, term.course.settings)
    yield ""
    yield f"Total so far: {'pending' if total is None else f'{total:g}%'}"


def _score(result: LessonResult) -> str:
    settled = sum(mark.points or 0 for mark in result.marks)
    if result.pending:
        return f"{settled:g} of {result.max_points:g} so far; {result.pending}"
    penalty = f" ({settled:g} less {result.penalty:g} for lateness)" if result.penalty else ""
    return f"{result.points:g} of {result.max_points:g}{penalty}"


def _submission(term: Term, history: History, submission: Submission) -> Iterator[str]:
    state = (
        "counts"
        if submission == history.counted
        else "set aside"
        if history.set_aside_by(submission)
        else "replaced"
    )
    source = lms_named(submission.source).title or SOURCES.get(submission.source, "a folder")
    timing = history.timing(submission)
    facts = [f"from {source}"]
    facts += [f"in place of submission {submission.mends}"] if submission.mends else []
    facts += [f"upload {submission.upload_number}"] if submission.upload_number else []
    facts += (
        [f"handed in {_when(term, timing.submitted_at.isoformat())}"] if timing.submitted_at else []
    )
    facts += ["marked late"] if timing.marked_late else []
    facts += [f"as a group of {listed(submission.members)}"] if submission.group else []
    result = _score(term.result(history, submission))
    yield f"Submission {submission.id} ({state}): {submission.problem or result}"
    yield (
        f"    {', '.join(facts)}; recorded {_when(term, submission.recorded_at)} by "
        f"{submission.recorded_by}"
    )
    if submission.file_digest:
        yield f"    {term.course.kept(submission.file_digest).relative_to(term.course.root)}"


def _marks(term: Term, history: History) -> Iterator[str]:
    given = term.marks(history.lesson).of(term.students.ids_of(history.person.id))
    results, counted_file = (
        term.results(history.lesson),
        history.counted.file if history.counted else "",
    )
    for mark in given:
        in_force = mark is mark_in_force(
            [x for x in given if x.item == mark.item], counted_file, results
        )
        seen = [str(each.id) for each in history.submissions if mark.is_on(each.file, results)]
        on = f"the answer in submission {listed(seen)}" if seen else "an earlier answer"
        state = "" if in_force else ", not in force"
        yield (
            f"Mark on {mark.item}: {_entered(mark)}, on {on}{state} ({mark.marker}, "
            f"{_when(term, mark.time)})"
        )


def _entered(mark: ManualMark) -> str:
    parts = [f"{mark.points:g} points" if mark.points is not None else "no points entered"]
    parts += [f"{mark.extra:g} extra"] if mark.extra else []
    return ", ".join([*parts, *([f"“{mark.comment}”"] if mark.comment else [])])


def _note(term: Term, note: Note) -> str:
    value = {True: "yes", False: "no"}[note.value] if isinstance(note.value, bool) else note.value
    if note.kind in (Kind.EXTENDED_TO, Kind.SUBMITTED_AT):
        value = _when(term, note.value)
    submission = f"submission {note.submission}" if note.submission else "the latest submission"
    words = NOTE_WORDS[note.kind].format(
        submission=submission, value="not set" if value is None else value
    )
    return f"{words[0].upper()}{words[1:]} ({note.author}, {_when(term, note.time)})"


def _when(term: Term, moment: str) -> str:
    local = datetime.fromisoformat(moment).astimezone(term.course.settings.time_zone)
    return f"{local:%Y-%m-%d %H:%M}"
