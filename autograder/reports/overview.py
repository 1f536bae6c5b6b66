"""What a class's results on one lesson add up to."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import mean, median

from autograder.formats.text import counted
from autograder.lesson import Exercise, Lesson, Question
from autograder.outcome import LessonResult, Mark, Status
from autograder.people import Person
from autograder.rubric import RubricLine

BINS, MAX_WEAKEST = 10, 10


@dataclass(frozen=True)
class Misconception:
    exercise: Exercise
    sentence: str
    people: list[Person]


@dataclass(frozen=True)
class MissedLine:
    """A rubric line that these people did not earn, or a deduction that they got."""

    question: Question
    line: RubricLine
    people: list[Person]
    # How many answers were marked by the rubric.
    marked: int


@dataclass(frozen=True)
class Overview:
    lesson: Lesson
    results: Sequence[LessonResult]
    missing: Sequence[Person] = ()
    # Faults of the grader, in spite of which earlier marks stand.
    faults: Sequence[str] = ()
    remarks: Sequence[str] = ()
    # Between a packet's mark and another.
    conflicts: int = 0

    @property
    def conflicts_remark(self) -> str:
        advice = "between markers, to settle with `linlab review`. The earlier mark counts for now."
        return f"{counted(self.conflicts, 'conflict')} {advice}" if self.conflicts else ""

    @cached_property
    def attention(self) -> dict[str, list[Person]]:
        """By cause, whose work has no score until staff step in."""
        people = defaultdict(list)
        for result in self.results:
            flagged = (m.message for m in result.marks if m.status == Status.NEEDS_ATTENTION)
            for cause in dict.fromkeys(flagged):
                people[cause].append(result.person)
        return dict(people)

    @property
    def people_needing_attention(self) -> int:
        return len({person for people in self.attention.values() for person in people})

    @cached_property
    def awaiting_review(self) -> int:
        return sum(m.status == Status.AWAITING_REVIEW for s in self.results for m in s.marks)

    @property
    def repaired(self) -> list[LessonResult]:
        return [result for result in self.results if result.repairs]

    @cached_property
    def shares(self) -> dict[Person, float]:
        """Each student's share of the points, before late penalties.

        While answers await review, it is their share of the points for code.
        """
        shares = {}
        for result in self.results:
            marks = [mark for mark in result.marks if not (mark.written and self.awaiting_review)]
            total = sum(mark.max_points for mark in marks)
            if total and all(mark.points is not None for mark in marks):
                shares[result.person] = sum(mark.points or 0 for mark in marks) / total
        return shares

    @cached_property
    def blank(self) -> list[Person]:
        """Those who handed in a notebook with nothing attempted."""
        return [
            result.person
            for result in self.results
            if all(mark.status == Status.NOT_ATTEMPTED for mark in result.marks)
        ]

    @property
    def weakest(self) -> list[tuple[Person, float]]:
        """The lowest shares below the median, but for blank work."""
        middle, blank = self.median_share or 0, set(self.blank)
        low = [each for each in self.shares.items() if each[1] < middle and each[0] not in blank]
        return sorted(low, key=lambda each: each[1])[:MAX_WEAKEST]

    @property
    def median_share(self) -> float | None:
        return median(self.shares.values()) if self.shares else None

    @property
    def histogram(self) -> list[int]:
        counts = Counter(
            min(max(int(share * BINS + 1e-9), 0), BINS - 1) for share in self.shares.values()
        )
        return [counts[place] for place in range(BINS)]

    def statuses(self, item: str) -> Counter[str]:
        return Counter(mark.status for _, mark in self._marks[item])

    @cached_property
    def misconceptions(self) -> list[Misconception]:
        """The most common first."""
        found = []
        for exercise in self.lesson.exercises:
            people = defaultdict(list)
            for person, mark in self._marks[exercise.id]:
                if mark.misconception:
                    people[mark.misconception].append(person)
            found += [Misconception(exercise, *each) for each in people.items()]
        return sorted(found, key=lambda each: -len(each.people))

    @cached_property
    def missed_lines(self) -> list[MissedLine]:
        """The most often missed first."""
        found = []
        for question in self.lesson.questions:
            marked = [(person, mark) for person, mark in self._marks[question.id] if mark.rubric]
            people = defaultdict(list)
            for person, mark in marked:
                for line, is_ticked in mark.rubric:
                    if line.points and is_ticked == (line.points < 0):
                        people[line].append(person)
            found += [MissedLine(question, *each, len(marked)) for each in people.items()]
        return sorted(found, key=lambda each: -len(each.people))

    def mean_points(self, item: str) -> float | None:
        settled = [mark.points for _, mark in self._marks[item] if mark.points is not None]
        return mean(settled) if settled else None

    @cached_property
    def _marks(self) -> dict[str, list[tuple[Person, Mark]]]:
        marks = defaultdict(list)
        for result in self.results:
            for mark in result.marks:
                marks[mark.id].append((result.person, mark))
        return marks
