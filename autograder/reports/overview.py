"""What a class's results on one lesson add up to."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import median

from autograder.lesson import Exercise, Lesson
from autograder.outcome import LessonResult, Mark, Status
from autograder.people import Person

BINS = 10


@dataclass(frozen=True)
class Misconception:
    exercise: Exercise
    sentence: str
    people: list[Person]


@dataclass(frozen=True)
class Overview:
    lesson: Lesson
    results: Sequence[LessonResult]
    missing: Sequence[Person] = ()
    # Faults of the grader, in spite of which earlier marks stand.
    faults: Sequence[str] = ()
    remarks: Sequence[str] = ()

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
    def shares(self) -> list[float]:
        """Each student's share of the points: of the code alone while answers await review."""
        counted = [
            [mark for mark in result.marks if not (mark.written and self.awaiting_review)]
            for result in self.results
        ]
        return [
            sum(mark.points or 0 for mark in marks) / total
            for marks in counted
            if all(mark.points is not None for mark in marks)
            and (total := sum(mark.max_points for mark in marks))
        ]

    @property
    def median_share(self) -> float | None:
        return median(self.shares) if self.shares else None

    @property
    def histogram(self) -> list[int]:
        counts = Counter(min(max(int(share * BINS + 1e-9), 0), BINS - 1) for share in self.shares)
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
    def _marks(self) -> dict[str, list[tuple[Person, Mark]]]:
        marks = defaultdict(list)
        for result in self.results:
            for mark in result.marks:
                marks[mark.id].append((result.person, mark))
        return marks
