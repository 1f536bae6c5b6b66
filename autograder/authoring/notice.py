"""The line under a handout's title that gives its points and due date."""

from datetime import datetime

from autograder.authoring.tasks import text_cell
from autograder.formats.dates import spelled
from autograder.lesson import NOTICE_ID
from autograder.runner import POINTS_NOTICE, Json, dig


def with_notice(handout: Json, due: datetime | None = None) -> Json:
    cells = [cell for cell in handout["cells"] if cell["id"] != NOTICE_ID]
    labels = [x for cell in cells if "points" in (x := dig(cell, "metadata", "nbgrader") or {})]
    questions = [label["grade_id"] for label in labels if label["solution"]]
    names = {id: f"question {number}" for number, id in enumerate(questions, 1)}
    shares = (
        f"{names.get(x['grade_id']) or '`' + x['grade_id'] + '`'} ({x['points']:g})" for x in labels
    )
    total = sum(label["points"] for label in labels)
    line = f"{POINTS_NOTICE} {total:g}, for {', '.join(shares) or 'reading'}."
    line += f" **Due:** {due:%A}, {spelled(due)}." if due else ""
    return {**handout, "cells": [*cells[:1], text_cell(line) | {"id": NOTICE_ID}, *cells[1:]]}
