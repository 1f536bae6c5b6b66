"""Which of a student's uploads is their work on a lesson."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from autograder.intake.files_beside import with_files_attached
from autograder.intake.handin import HandIn, Upload
from autograder.intake.identify import Candidate, Findings, identify_upload, open_upload
from autograder.lesson import Lesson
from autograder.repair.work import Work

WORK_SUFFIXES = (".ipynb", ".py", ".pdf", ".html")


@dataclass(frozen=True)
class Choice:
    """The file to grade for one attempt at one lesson, or why there is none."""

    upload: Upload | None
    repairs: tuple[str, ...] = ()
    problem: str = ""
    # Of the notebook that `open_upload` gives.
    digest: str = ""
    # It has no file, or only work on other lessons. It counts only if there is nothing else.
    is_stopgap: bool = False


@dataclass(frozen=True)
class IdentifiedHandIn:
    """A hand-in, with the lesson that each of its files is. No file's content is kept."""

    hand_in: HandIn
    candidates: list[Candidate]

    @property
    def unreadable(self) -> list[Candidate]:
        return _unread(self.candidates)

    def has(self, lesson: str) -> bool:
        return any(each.lesson == lesson for each in self.candidates)

    def attempts(self, lesson: Lesson) -> list[Choice]:
        """Return what would have counted after each attempt, the earliest first."""
        uploads = [each.upload for each in self.candidates if each.lesson == lesson.id]
        earlier = sorted({each.order for each in uploads if each.submitted_at})[:-1]
        whole = replace(self.hand_in, problem="")
        choices = [
            _choose_one(whole, [x for x in self.candidates if x.upload.order <= order], lesson)
            for order in earlier
        ]
        return [*choices, _choose_one(self.hand_in, self.candidates, lesson)]


def identified(
    hand_in: HandIn, lessons: Mapping[str, Lesson], findings: Findings
) -> IdentifiedHandIn:
    hand_in = with_files_attached(hand_in)
    return IdentifiedHandIn(
        hand_in, [identify_upload(x, lessons, findings) for x in hand_in.uploads]
    )


def _choose_one(hand_in: HandIn, candidates: list[Candidate], lesson: Lesson) -> Choice:
    latest = max((each.upload for each in candidates), key=lambda one: one.order, default=None)
    refusal = Choice(latest)
    copies = [each.upload for each in candidates if each.lesson == lesson.id]
    if hand_in.problem or not copies:
        causes = [
            each.cause or f"The file `{each.upload.name}` is lesson {each.lesson}, not {lesson.id}."
            for each in sorted(candidates, key=lambda each: not each.cause)[:3]
        ]
        is_stopgap = not hand_in.has_file or not (hand_in.problem or _unread(candidates))
        problem = hand_in.problem or " ".join(causes) or "No file came."
        return replace(refusal, problem=problem, is_stopgap=is_stopgap)
    rivals = _latest_distinct(copies, lesson) if len(copies) > 1 else copies
    if len(rivals) > 1:
        names = " and ".join(f"`{each.name}`" for each in rivals[:3])
        return replace(refusal, problem=f"{names} hold different answers, and neither came later.")
    (chosen,) = rivals
    found = next(each for each in candidates if each.upload is chosen)
    blank = not found.filled or (_unread(candidates) and not _substance(chosen, lesson))
    for each in _unread(candidates):
        if blank or (each.upload.order > chosen.order and each.upload.is_notebook):
            other = f"`{chosen.name}` can be read, but is {'blank' if blank else 'older'}."
            return replace(refusal, problem=f"{each.cause} {other}")
    repairs = (*_file_repairs(chosen, candidates, lesson), *found.repairs)
    aside = bool(blank) and any(each.filled and each.lesson != lesson.id for each in candidates)
    return Choice(chosen, repairs, digest=found.digest, is_stopgap=aside)


def _unread(candidates: list[Candidate]) -> list[Candidate]:
    """Return the files that look like work, but are no lesson."""
    return [c for c in candidates if c.cause and c.upload.name.lower().endswith(WORK_SUFFIXES)]


def _substance(upload: Upload, lesson: Lesson) -> dict[str, str]:
    return Work.in_file(lesson, open_upload(upload)).substance()


def _latest_distinct(copies: list[Upload], lesson: Lesson) -> list[Upload]:
    """The latest copies that have answers, one for each different set of answers."""
    # Among equals, a notebook comes before an export of it, and the shortest name first.
    copies = sorted(copies, key=lambda one: (-one.order, not one.is_notebook, len(one.name)))
    distinct: dict[str, Upload] = {}
    for upload in copies:
        if distinct and upload.order < next(iter(distinct.values())).order:
            break
        if substance := _substance(upload, lesson):
            distinct.setdefault(repr(sorted(substance.items())), upload)
    return list(distinct.values()) or copies[:1]


def _file_repairs(chosen: Upload, candidates: list[Candidate], lesson: Lesson) -> Iterator[str]:
    rivals = [c for c in candidates if c.lesson == lesson.id or (c.cause and c.upload.is_notebook)]
    if len(rivals) > 1:
        yield f"Of {len(rivals)} files, `{chosen.name}` was graded: the latest with answers in it."
    elif chosen.name.removeprefix(f"{lesson.id}/") != f"{lesson.id}.ipynb":
        yield f"The file `{chosen.name}` was recognized by its content."
