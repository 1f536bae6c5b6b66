"""A written question's rubric: lines that a marker ticks, each worth some points."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from textwrap import dedent

# Ticked in place of single lines, it gives full marks however the rubric changes later.
EVERY_LINE = "all"
HEADING = re.compile(r"^[#*_ ]*rubric\b(?: *\(.*?\))?[*_:. ]*", re.IGNORECASE | re.MULTILINE)
BULLET = re.compile(r" ?(?:[-*+]|\d+[.)]) +")
NUMBER = r"([-+−–]?(?:\d*[.,]\d+|1/2|\d*½|\d+))"
AMOUNT = rf"[*_(\[]*{NUMBER} ?(?:points?|pts?|marks?)\b\.?[*_)\]]*"
# "1 point: names the cause", "Names the cause (1 point)" and "+1 names the cause".
WAYS_TO_GIVE_POINTS = [
    re.compile(rf"^{AMOUNT}[*_:,]*(?: *[—–-] )? *", re.IGNORECASE),
    re.compile(rf"(?:[:,—–-] | (?=[*_]*[(\[])){AMOUNT}\.?$", re.IGNORECASE),
    re.compile(rf"^[*_(\[]*(?=[-+−–]){NUMBER}[*_)\]:]* "),
]


@dataclass(frozen=True)
class RubricLine:
    # Marks refer to this, so a line can be reworded and reweighted.
    id: str
    text: str
    # Below zero for a deduction.
    points: float

    def is_among(self, ticked: Collection[str]) -> bool:
        return self.id in ticked or (EVERY_LINE in ticked and self.points > 0)


@dataclass(frozen=True)
class MarkingGuide:
    """What a lesson tells the markers of one question. The texts are Markdown."""

    model_answer: str
    lines: tuple[RubricLine, ...]
    # All else under the rubric's heading, including lines that name no points.
    notes: str


def read_guide(source: str) -> MarkingGuide:
    """Read the cell that holds a model answer and, under a heading, its rubric."""
    model_answer, *rubric = HEADING.split(source, maxsplit=1)
    lines: list[RubricLine] = []
    notes = []
    for entry in _entries(dedent("".join(rubric))):
        text = " ".join(entry[bullet.end() if (bullet := BULLET.match(entry)) else 0 :].split())
        found = next(filter(None, (way.search(text) for way in WAYS_TO_GIVE_POINTS)), None)
        if found and (words := text[: found.start()] + text[found.end() :]):
            lines.append(RubricLine(str(len(lines) + 1), words.strip(), _number(found[1])))
        else:
            notes.append(entry)
    return MarkingGuide(model_answer.strip(), tuple(lines), "\n\n".join(notes))


def score(lines: Sequence[RubricLine], ticked: Collection[str], max_points: float) -> float:
    """Return the points for these ticks, which are never below zero or above the question's."""
    if EVERY_LINE in ticked:
        return max_points
    chosen = [line.points for line in lines if line.id in ticked]
    earned = min(sum(points for points in chosen if points > 0), max_points)
    # A rubric of deductions alone starts from full marks.
    if chosen and all(line.points <= 0 for line in lines):
        earned = max_points
    return round(max(earned + sum(points for points in chosen if points < 0), 0), 4)


def _entries(text: str) -> list[str]:
    """Split text into list items and paragraphs. A line that starts with points starts one too."""
    entries = [""]
    for line in text.splitlines():
        if not line.strip() or BULLET.match(line) or WAYS_TO_GIVE_POINTS[0].match(line):
            entries.append("")
        entries[-1] += line + "\n"
    return [entry.strip() for entry in entries if entry.strip()]


def _number(text: str) -> float:
    spellings = {",": ".", "−": "-", "–": "-", "½": ".5"}
    return float(text.replace("1/2", "½").translate(str.maketrans(spellings)))
