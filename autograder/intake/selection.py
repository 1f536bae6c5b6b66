"""Which lessons a download is about, and which of a student's uploads counts for each."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from autograder.course.ids import label
from autograder.errors import LinlabError
from autograder.intake.handin import HandIn, Upload
from autograder.intake.helpers import with_helpers_attached
from autograder.intake.survey import Candidate, Findings, open_upload, survey
from autograder.lesson import Lesson
from autograder.repair.work import Work

# A lesson that this few hand in, against the most common one, is taken for a wrong upload.
# An LMS download is one assignment, while a folder may be a mixed pile.
STRAY_SHARE_IN_LMS, STRAY_SHARE = 0.5, 0.2
WORK_SUFFIXES = (".ipynb", ".py", ".pdf", ".html")


@dataclass(frozen=True)
class Choice:
    """The file to grade for one student and lesson, or why there is none."""

    hand_in: HandIn
    lesson: str
    upload: Upload | None
    repairs: tuple[str, ...] = ()
    problem: str = ""
    # Of the notebook that `open_upload` gives.
    digest: str = ""
    # It only came along with work on another lesson, and is blank or missing.
    left_over: bool = False


def choose(
    hand_ins: Sequence[HandIn],
    lessons: Mapping[str, Lesson],
    also: str = "",
    is_known: Callable[[str], bool] = lambda digest: False,
    findings: Findings | None = None,
) -> tuple[list[Choice], list[str]]:
    """Choices for the lessons that are common here and for `also`, and remarks for staff.

    No file's content is kept, so memory stays small.
    """
    findings = {} if findings is None else findings
    hand_ins = [with_helpers_attached(each) for each in hand_ins]
    surveyed = [(x, [survey(upload, lessons, findings) for upload in x.uploads]) for x in hand_ins]
    expected = sorted({*_expected_lessons(surveyed, lessons), also} - {""})
    choices: list[Choice] = []
    remarks: list[str] = []
    for hand_in, candidates in surveyed:
        wanted = [hand_in.assignment] if hand_in.assignment in lessons else expected
        choices += _choose_each(hand_in, candidates, [lessons[name] for name in wanted], also)
        if not also and (not wanted or any(each.lesson in wanted for each in candidates)):
            news = [each for each in candidates if not is_known(each.digest)]
            remarks += _passed_over(hand_in, news, wanted)
    if also and not any(choice.lesson == also for choice in choices):
        raise LinlabError(f"Nobody here has a folder for {also}, so nothing was graded.")
    if not choices:
        raise LinlabError(
            " ".join(["No file here is a released lesson, so nothing was graded.", *remarks[:5]])
            + " To record them as needing attention, name the lesson with --lesson."
        )
    return choices, remarks


def _choose_each(
    hand_in: HandIn, candidates: list[Candidate], wanted: list[Lesson], asked: str
) -> Iterator[Choice]:
    present = {each.lesson for each in candidates} & {lesson.id for lesson in wanted}
    unread = bool(_unread(candidates))
    for lesson in wanted:
        last = lesson is wanted[-1]
        if lesson.id in present:
            yield _choose_one(hand_in, candidates, lesson)
        # An unreadable file may be any missing lesson. But a folder may be a mixed pile.
        elif lesson.id == asked or ((unread or not present) and (last or hand_in.person.lms)):
            aside = bool(present) and not (unread and last)
            yield replace(_choose_one(hand_in, candidates, lesson), left_over=aside)


def _expected_lessons(
    surveyed: Sequence[tuple[HandIn, list[Candidate]]], lessons: Mapping[str, Lesson]
) -> list[str]:
    """What this download is about."""
    filled = Counter(x for _, own in surveyed for x in sorted({c.lesson for c in own if c.filled}))
    counts = filled or Counter(c.lesson for _, own in surveyed for c in own if c.lesson)
    if not counts:
        names = " ".join(c.upload.name for _, own in surveyed for c in _unread(own))
        return [name for name in lessons if names and (name in names or len(lessons) == 1)]
    most = max(counts.values())
    share = STRAY_SHARE_IN_LMS if any(each.person.lms for each, _ in surveyed) else STRAY_SHARE
    return [name for name, count in counts.items() if count > share * most]


def _choose_one(hand_in: HandIn, candidates: list[Candidate], lesson: Lesson) -> Choice:
    latest = max((each.upload for each in candidates), key=lambda one: one.order, default=None)
    refusal = Choice(hand_in, lesson.id, latest)
    copies = [each.upload for each in candidates if each.lesson == lesson.id]
    if hand_in.problem or not copies:
        causes = [
            each.cause or f"The file `{each.upload.name}` is lesson {each.lesson}, not {lesson.id}."
            for each in sorted(candidates, key=lambda each: not each.cause)[:3]
        ]
        return replace(refusal, problem=hand_in.problem or " ".join(causes) or "No file came.")
    rivals = _latest_distinct(copies, lesson) if len(copies) > 1 else copies
    if len(rivals) > 1:
        names = " and ".join(f"`{each.name}`" for each in rivals[:3])
        return replace(refusal, problem=f"{names} hold different answers, and neither came later.")
    (chosen,) = rivals
    found = next(each for each in candidates if each.upload is chosen)
    blank = not found.filled or (_unread(candidates) and not _substance(chosen, lesson))
    for each in _unread(candidates):
        if blank or (each.upload.order > chosen.order and _is_ipynb(each.upload)):
            other = f"`{chosen.name}` can be read, but is {'blank' if blank else 'older'}."
            return replace(refusal, problem=f"{each.cause} {other}")
    repairs = (*_file_repairs(chosen, candidates, lesson), *found.repairs)
    aside = bool(blank) and any(each.filled and each.lesson != lesson.id for each in candidates)
    return Choice(hand_in, lesson.id, chosen, repairs, digest=found.digest, left_over=aside)


def _unread(candidates: list[Candidate]) -> list[Candidate]:
    """Files that look like work, but are no lesson."""
    return [c for c in candidates if c.cause and c.upload.name.lower().endswith(WORK_SUFFIXES)]


def _substance(upload: Upload, lesson: Lesson) -> dict[str, str]:
    file = open_upload(upload)
    return Work(lesson, file.cells, file.helpers).substance()


def _latest_distinct(copies: list[Upload], lesson: Lesson) -> list[Upload]:
    """The latest copies that have answers, one for each different set of answers."""
    # Among equals, a notebook comes before an export of it, and the shortest name first.
    copies = sorted(copies, key=lambda one: (-one.order, not _is_ipynb(one), len(one.name)))
    distinct: dict[str, Upload] = {}
    for upload in copies:
        if distinct and upload.order < next(iter(distinct.values())).order:
            break
        if substance := _substance(upload, lesson):
            distinct.setdefault(repr(sorted(substance.items())), upload)
    return list(distinct.values()) or copies[:1]


def _file_repairs(chosen: Upload, candidates: list[Candidate], lesson: Lesson) -> Iterator[str]:
    rivals = [c for c in candidates if c.lesson == lesson.id or (c.cause and _is_ipynb(c.upload))]
    if len(rivals) > 1:
        yield f"Of {len(rivals)} files, `{chosen.name}` was graded: the latest with answers in it."
    elif chosen.name.removeprefix(f"{lesson.id}/") != f"{lesson.id}.ipynb":
        yield f"The file `{chosen.name}` was recognized by its content."


def _passed_over(hand_in: HandIn, candidates: list[Candidate], wanted: list[str]) -> Iterator[str]:
    who = label(hand_in.person)
    for each in candidates:
        if each.filled and each.lesson not in wanted:
            advice = f"To grade it, add --lesson {each.lesson}."
            yield f"{who} also handed in {each.lesson}, which was passed over. {advice}"
        elif each.cause and not wanted:
            yield f"{who}: {each.cause}"


def _is_ipynb(upload: Upload) -> bool:
    return PurePosixPath(upload.name).suffix.lower() == ".ipynb"
