"""The list of one question's answers that a page works through, as plain data."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache
from html import escape, unescape

from autograder.files import digest_of
from autograder.formats.ids import label
from autograder.lesson import Question
from autograder.marking.sheet import Sheet
from autograder.marking.similarity import copies_among, is_copy, runs_of, similar_order
from autograder.outcome import Mark
from autograder.records import migration
from autograder.records.marks import ManualMark
from autograder.runner import Json

EXCERPT_CHARACTERS = 110
NO_MARK = {"key": "", "points": None, "ticks": None, "extra": None, "marker": "", "time": ""}


@dataclass(frozen=True)
class Comparison:
    """What comparing a question's distinct texts has found."""

    ranks: dict[str, int]
    like_the_model: set[str]
    # For a text that nearly repeats another, that one.
    like_another: dict[str, str]
    # Long enough that two students will not both have written it by chance.
    distinctive: set[str]


class Listing:
    """One question's answers. Similar ones come together, and blank ones last."""

    def __init__(self, sheet: Sheet, item: str) -> None:
        self.sheet, self.item = sheet, item
        self.marks = {id: sheet.automatic(id, item) for id in sheet.histories}
        self.writers: dict[str, list[str]] = defaultdict(list)
        for id, mark in self.marks.items():
            self.writers[mark.answer].append(id)
        found = sheet.lesson.item(item)
        texts = tuple(sorted(text for text in self.writers if text))
        self.comparison = compare(texts, found if isinstance(found, Question) else None)

    def students(self) -> list[str]:
        ranks = self.comparison.ranks

        def place(id: str) -> tuple:
            mark = self.marks[id]
            # Code comes by the grader's verdict, and what it could not decide comes first.
            verdict = () if mark.written else (mark.points is not None, mark.points or 0)
            rank = ranks.get(mark.answer, len(ranks))
            return not mark.answer and mark.written, *verdict, rank, self.sheet.handles[id]

        return sorted(self.marks, key=place)

    def entries(self, students: Collection[str], with_names: bool) -> list[Json]:
        return [self._entry(id, with_names) for id in students]

    def stack_key(self, student: str) -> str:
        """Return a key that answers share if they are identical, and so can be marked at once."""
        mark, counted = self.marks[student], self.sheet.counted[student]
        answer = self.sheet.answer(student, self.item)
        stored = self.sheet.term.results(self.sheet.lesson.id).get(counted.file)
        # Unreadable files have only their problem in common. Format 1's digests left pictures out.
        is_known = counted.file_digest and stored and stored.spec_digest != migration.AUTHOR
        own = "" if is_known else str(counted.id)
        return digest_of(ascii([answer, own, mark.points, mark.message]).encode())[:16]

    def _entry(self, id: str, with_names: bool) -> Json:
        sheet, automatic = self.sheet, self.marks[id]
        final, current = sheet.final(id, self.item), sheet.in_force(id, self.item)
        given = [mark for mark in sheet.given(id, self.item) if mark.points is not None]
        text = automatic.answer if automatic.written and automatic.answer else automatic.message
        excerpt = " ".join(text[:500].split())
        if not with_names:
            excerpt = unescape(sheet.anonymous(escape(excerpt, quote=False), id))
        return {
            "student": sheet.handles[id],
            "name": label(sheet.histories[id].person) if with_names else "",
            "submission": sheet.counted[id].id,
            "file": sheet.counted[id].file,
            "answer": sheet.answer(id, self.item),
            "stack": self.stack_key(id),
            "excerpt": excerpt[:EXCERPT_CHARACTERS],
            # What it has without a mark. None if it needs one.
            "automatic": None if given and final.points is None else automatic.points,
            "mark": _mark(current) or {**NO_MARK, "comment": final.comment},
            "earlier": None if current or not given else _mark(given[-1]),
            "conflict": _mark(sheet.conflict(id, self.item)),
            "repeats": self._repeats(id, automatic),
        }

    def _repeats(self, student: str, mark: Mark) -> Json | None:
        """Whose text the answer nearly repeats. A group's members share theirs by right."""
        if mark.answer in self.comparison.like_the_model:
            return {"what": "the published model answer"}
        own = self.sheet.counted[student]
        texts = [mark.answer] if mark.answer in self.comparison.distinctive else []
        texts += [x] if (x := self.comparison.like_another.get(mark.answer)) else []
        for other in (id for text in texts for id in self.writers[text]):
            if (number := self.sheet.counted[other].id) != own.id:
                return {"what": f"submission {number}", "student": self.sheet.handles[other]}
        return None


def _mark(mark: ManualMark | None) -> Json | None:
    if not mark:
        return None
    shown = {name: getattr(mark, name) for name in ("ticks", "extra", "comment", "marker", "time")}
    return {"key": mark.version, "points": None if mark.follows_rubric else mark.points, **shown}


@lru_cache(maxsize=16)
def compare(texts: tuple[str, ...], question: Question | None) -> Comparison:
    """Code is not searched for copies, since right code looks much alike."""
    ranks = {texts[place]: rank for rank, place in enumerate(similar_order(texts))}
    if not question or question.is_code:
        return Comparison(ranks, set(), {}, set())
    # Repeating the question is no sign of copying.
    asked = runs_of(question.prompt)
    runs = [runs_of(text) - asked for text in texts]
    published = question.guide.model_answer, " ".join(x.text for x in question.guide.lines)
    models = [runs_of(text) - asked for text in published]
    pairs = list(zip(texts, runs, strict=True))
    return Comparison(
        ranks,
        {text for text, own in pairs if any(is_copy(own, model) for model in models)},
        {texts[one]: texts[other] for one, other in copies_among(runs).items()},
        {text for text, own in pairs if is_copy(own, own)},
    )
