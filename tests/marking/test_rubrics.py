"""Rubrics as lessons write them, and the points that ticks earn."""

import pytest

from autograder.rubric import RubricLine, read_guide, score


@pytest.mark.parametrize(
    ("written", "points", "text"),
    [
        ("- 1 point: names the cause.", 1, "names the cause."),
        ("* 2 points: names\n  the cause", 2, "names the cause"),
        ("1. (0.5 pts) names the cause", 0.5, "names the cause"),
        ("- **1,5 Points** – names the cause", 1.5, "names the cause"),
        ("- **1 point:** names the cause", 1, "names the cause"),
        ("- ½ mark - names the cause", 0.5, "names the cause"),
        ("- 1/2 point: names the cause", 0.5, "names the cause"),
        ("- Names the cause (2 points)", 2, "Names the cause"),
        ("- Names the cause: 2 points.", 2, "Names the cause"),
        ("- +1 names the cause", 1, "names the cause"),
        ("- −0.5 points: has no units", -0.5, "has no units"),
        ("1 point: fits 30 points", 1, "fits 30 points"),
        ("- 1 point: *why* it is so", 1, "*why* it is so"),
        ("- 1 point: $-1$ is the slope", 1, "$-1$ is the slope"),
    ],
)
@pytest.mark.parametrize("heading", ["**Rubric**", "## Rubric", "Rubric:", "**Rubric (3 points)**"])
def test_a_line_is_read_as_it_is_written(heading, written, points, text):
    guide = read_guide(f"The model.\n\n{heading}\n\n{written}\n- 1 point: the rest")
    assert guide.model_answer == "The model."
    assert [(x.points, x.text) for x in guide.lines] == [(points, text), (1, "the rest")]


def test_what_names_no_points_stays_as_a_note():
    notes = ["Be generous.", "- 30 is the right size", "- The line fits 30 points"]
    guide = read_guide("\n\n".join(["Model", "**Rubric**", *notes]))
    assert not guide.lines and guide.notes == "\n\n".join(notes)
    assert read_guide("Only a model answer.").model_answer == "Only a model answer."


@pytest.mark.parametrize(
    ("weights", "ticks", "points"),
    [
        ([1, 2], "", 0),
        ([1, 2], "1", 2),
        ([2, 2], "01", 3),
        ([2, 2, -1], "012", 2),
        ([1, -2], "01", 0),
        ([-1, -0.5], "1", 2.5),
        ([-1, -0.5], "", 0),
        ([0.1, 0.2], "01", 0.3),
    ],
)
def test_ticks_earn_from_nothing_to_full_marks(weights, ticks, points):
    lines = [RubricLine(str(place), "", weight) for place, weight in enumerate(weights)]
    assert score(lines, list(ticks), 3) == points
    assert score(lines, ["all"], 3) == 3
