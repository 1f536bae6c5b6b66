"""What `grade` and `export` print."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from autograder.formats.ids import label
from autograder.formats.text import counted, listed
from autograder.outcome import Status
from autograder.reports.overview import Overview

if TYPE_CHECKING:
    from autograder.workflow.export import Exported
    from autograder.workflow.grade import GradingSummary

MAX_LINES = 200


def print_overview(overview: Overview, run: "GradingSummary", folder: Path) -> None:
    others = {"with no score": run.unusable, "unchanged": run.unchanged}
    rest = "".join(f", {count} {what}" for what, count in others.items() if count)
    median = overview.median_share
    of_what = " on the code" if overview.awaiting_review else ""
    of_what += " before late penalties" * any(each.penalty for each in overview.results)
    middle = "" if median is None else f"; median {median:.0%}{of_what}"
    click.secho(f"\n{overview.lesson.id}: {run.graded} graded{rest}{middle}", bold=True)
    click.echo(f"  {'':28}passed   wrong   blank")
    for exercise in overview.lesson.exercises:
        counts = overview.statuses(exercise.id)
        row = [counts[each] for each in (Status.PASSED, Status.WRONG, Status.NOT_ATTEMPTED)]
        click.echo(f"  {exercise.id:26}" + "".join(f"{count:8}" for count in row))
    common = overview.misconceptions[:3]
    print_list("Most common", (f"{len(m.people)} x {m.exercise.id}: {m.sentence}" for m in common))
    print_list("Changed scores", run.changes)
    print_list("Faults of the grader (the earlier scores stand)", overview.faults)
    attention = overview.attention.items()
    print_list("Needs attention", (f"{listed(map(label, who))}: {why}" for why, who in attention))
    held = (each for each in overview.results if each.is_draft or each.lateness.percent is None)
    print_list("No final score until you decide", (f"{label(x.person)} {x.hold}" for x in held))
    print_list("Nothing handed in", map(label, overview.missing))
    click.echo()
    if overview.repaired:
        click.echo(f"Repaired {counted(len(overview.repaired), 'submission')}: see the report.")
    if overview.awaiting_review:
        click.echo(f"{counted(overview.awaiting_review, 'answer')} to mark with `linlab review`.")
    for what, name in [
        ("Scores", "scores.csv"),
        ("Report", "report.html"),
        ("Feedback", "feedback"),
    ]:
        click.echo(f"{what + ':':10}{os.path.relpath(folder / name)}")


def print_export(exported: "Exported") -> None:
    for column in exported.columns:
        scale = f"{counted(len(column.cells), 'score')} out of {column.out_of:g}"
        echo(f"{' + '.join(column.lessons)}: {scale}, in the column “{column.column.title}”")
        print_list("Left blank", (f"{label(each.person)}: {each.reason}" for each in column.blank))
        print_list("In the sheet, but nothing handed in", map(label, column.not_graded))
        print_list("Graded, but not in the sheet", map(label, column.not_in_sheet))
    print_list("Left blank", exported.blank)
    print_list("Remarks", exported.remarks)
    click.echo(f"\nGrades:   {os.path.relpath(exported.grades)}")
    for path in exported.feedback:
        click.echo(f"Feedback: {os.path.relpath(path)}")


def print_list(heading: str, lines: Iterable[str]) -> None:
    if shown := list(lines):
        click.secho(f"\n{heading}:", bold=True)
        for line in shown[:MAX_LINES]:
            echo(f"  {line}")
        if shown[MAX_LINES:]:
            click.echo(f"  and {len(shown) - MAX_LINES:,} more")


def echo(line: str) -> None:
    """Print a line without control characters, which a student's file name could hold."""
    click.echo("".join(each if each.isprintable() else "?" for each in line))
