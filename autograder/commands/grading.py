"""Commands from the LMS's download to its upload."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from autograder.course.folder import Course
    from autograder.records.term import Term

unconfined_option = click.option(
    "--unconfined", is_flag=True, help="Give student code your own rights. Trusted work only."
)


@click.command()
@click.argument("path", type=click.Path(path_type=Path))
@click.option(
    "--lesson",
    "lessons",
    multiple=True,
    metavar="LESSON",
    help="The lesson that PATH is for. May be repeated.",
)
@click.option("--student", default="", metavar="ID", help="Whose work a single notebook is.")
@click.option("--redraw", is_flag=True, help="Also run every cell, for fresh figures in review.")
@click.option("--cluster", default="", metavar="ADDRESS", help="Grade on this Dask scheduler.")
@unconfined_option
def grade(
    path: Path, lessons: tuple[str, ...], student: str, redraw: bool, cluster: str, unconfined: bool
) -> None:
    """Grade an LMS download, a folder or one notebook.

    PATH is a zip from Canvas, Moodle, Blackboard, Brightspace or Gradescope, a folder
    PATH/<student>/<any name>.ipynb, nbgrader's submitted or exchange folder, or one file.

    If it could be for more than one lesson, nothing is changed and you are asked for --lesson.

    Scores go into the gradebook and results/<lesson>/. Running it again is safe: only what has
    changed is graded, and manual marks stay.
    """
    run_grading(checked_course(), path, lessons, student, redraw, cluster, unconfined)


def run_grading(
    course: "Course",
    path: Path,
    lessons: Sequence[str] = (),
    student: str = "",
    redraw: bool = False,
    cluster: str = "",
    unconfined: bool = False,
) -> None:
    from autograder.commands.summary import print_list, print_overview
    from autograder.grading.executors import dask_cluster, this_machine
    from autograder.grading.spec import course_spec
    from autograder.grading.worker_pool import require_confinement
    from autograder.records.opening import open_term
    from autograder.sandbox.confinement import Confinement
    from autograder.workflow import collect, grade, publish

    if not unconfined and not cluster:
        require_confinement()
    named = [released(course, name) for name in lessons]
    confinement = Confinement.NONE if unconfined else Confinement.FULL
    with (
        open_term(course) as term,
        dask_cluster(cluster) if cluster else this_machine() as executor,
    ):
        collected = collect.collect(term, path, named, student)
        print_list("Remarks on the download", collected.remarks)
        for name in collected.lessons:
            summary = grade.grade(term, course_spec(course, name, confinement, redraw), executor)
            print_overview(
                publish.publish(term, name, collected.remarks), summary, course.results(name)
            )


def bring_grades_up_to_date(term: "Term", students: Sequence[str], unconfined: bool) -> None:
    """After a decision of staff, grade what now counts for these students if it is another file."""
    from autograder.grading.executors import this_machine
    from autograder.grading.spec import course_spec
    from autograder.records.mirror import Mirror
    from autograder.sandbox.confinement import Confinement
    from autograder.workflow import grade, publish

    confinement = Confinement.NONE if unconfined else Confinement.FULL
    with this_machine() as executor:
        for lesson in term.lessons:
            mirror = Mirror(term, lesson)
            mirror.bring_up_to_date()
            for id in [id for id in students if mirror.is_behind(term.history(id, lesson))]:
                grade.grade(term, course_spec(term.course, lesson, confinement), executor, id)
            publish.publish(term, lesson)


@click.command()
@click.argument("sheet", metavar="[FILE]", required=False, type=click.Path(path_type=Path))
@click.option(
    "-o",
    "--output",
    metavar="OUT",
    type=click.Path(path_type=Path, dir_okay=False),
    help="Where to write. The default is under results/.",
)
@click.option("--column", metavar="TITLE", help="The column to fill, if its title does not tell.")
@click.option("--lesson", default="", metavar="LESSON", help="Export only this lesson.")
def export(sheet: Path | None, output: Path | None, column: str | None, lesson: str) -> None:
    """Fill in the LMS's gradebook file, and zip the feedback.

    FILE is the gradebook that you exported from Canvas, Moodle, Blackboard or Brightspace. A copy
    gets the scores, after late penalties. With no FILE, a plain CSV is written. Lessons that
    share a column are added up. A score that staff have yet to settle is left blank and listed.
    """
    from autograder.commands.summary import print_export
    from autograder.workflow.export import export

    course = checked_course()
    only = lesson and released(course, lesson)
    print_export(export(course, sheet, output, column or "", only))


@click.command()
@click.argument("lesson")
@click.option("--visible", is_flag=True, help="Show scores at once, not when grades are published.")
def gradescope(lesson: str, visible: bool) -> None:
    """Write a Gradescope autograder for a released lesson.

    The zip holds the solutions and hidden tests, so upload it to Gradescope and nowhere else.
    """
    from autograder.course.folder import current_course
    from autograder.workflow.gradescope import pack

    course = current_course()
    name = released(course, lesson)
    path = pack(course, name, visible)
    points = sum(exercise.points for exercise in course.lessons[name].exercises)
    click.echo(f"Upload {os.path.relpath(path)}, and set the autograder's points to {points:g}.")


def checked_course() -> "Course":
    """Return the course that the command runs in, if its settings name only lessons that exist."""
    from autograder.authoring.material import Material
    from autograder.course.folder import current_course

    course = current_course()
    course.settings.check_lessons(sorted({*Material(course.root).lessons, *course.lessons}))
    return course


def released(course: "Course", name: str) -> str:
    from autograder.authoring.material import find_lesson

    return find_lesson(name, list(course.lessons), "released lesson")
