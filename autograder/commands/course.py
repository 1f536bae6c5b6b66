"""Commands that make things: the demo, a course folder, a release, a build."""

import itertools
import os
from pathlib import Path

import click

DEMO_LESSON, DEMO_SIZE, DEMO_HANGING = "02_least_squares_line", 30, 1


@click.command()
@click.argument("folder", metavar="[DIR]", required=False, type=click.Path(path_type=Path))
def demo(folder: Path | None) -> None:
    """See the whole loop on a simulated class.

    Makes a course in DIR (default: linlab-demo), releases the lessons, simulates 30 students on
    lesson 02, and grades them.
    """
    from autograder.authoring.material import Material
    from autograder.authoring.simulate import simulated_class
    from autograder.commands.grading import run_grading
    from autograder.files import write
    from autograder.sandbox.confinement import unavailable_reason
    from autograder.workflow import init, release

    names = (Path("linlab-demo" + (f"-{n}" if n > 1 else "")) for n in itertools.count(1))
    folder = folder or next(name for name in names if not name.exists())
    course = init.init(folder)
    material = Material(course.root)
    bundle = release.release(course, material.lessons, False, click.echo)
    click.echo(f"Made a course in {folder} and released {len(material.lessons)} lessons.")
    click.echo(f"Students get {os.path.relpath(bundle)}.\n")
    notebooks = simulated_class(material, DEMO_LESSON, DEMO_SIZE, DEMO_HANGING)
    download = course.root / "simulated-class"
    for number, notebook in enumerate(notebooks, 1):
        write(download / f"simulated-{number:02}" / f"{DEMO_LESSON}.ipynb", notebook)
    click.echo(f"Grading {DEMO_SIZE} simulated students: right, mistaken, blank and hanging work.")
    # The simulated answers are the course's own, so they are safe without confinement too.
    run_grading(course, download, unconfined=bool(unavailable_reason()))
    click.echo("\nNext (under uv, put `uv run` in front):")
    click.echo("  linlab open 02        do the lesson yourself, in JupyterLab")
    click.echo("  linlab present 02     see it as live slides")
    click.echo(f"  linlab review         mark the written answers; run it inside {folder}")


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
def init(folder: Path) -> None:
    """Make a course folder.

    DIR becomes a standard nbgrader course with a commented course.toml, a secret seed and its own
    copy of the lessons, which you may edit. Keep it from students: it holds the solutions.
    """
    from autograder.workflow.init import init

    init(folder)
    click.echo(f"Made {folder}. Set your dates in its course.toml, and run `linlab release` there.")


@click.command()
@click.argument("lessons", metavar="[LESSON]...", nargs=-1)
@click.option(
    "--force", is_flag=True, help="Release a changed lesson whose work is graded already."
)
def release(lessons: tuple[str, ...], force: bool) -> None:
    """Pack lessons into a zip for students.

    LESSON is a number such as 02, a full name, or a homework in course.toml. The default is all
    of them. Work is graded against a lesson as it was released.
    """
    from autograder.authoring.material import Material, find_lessons
    from autograder.course.folder import current_course
    from autograder.workflow.release import release

    course = current_course()
    names = find_lessons(lessons, Material(course.root).lessons)
    bundle = release(course, names, force, click.echo)
    click.echo(f"Released {', '.join(names)}.\nGive students {os.path.relpath(bundle)}.")


@click.command()
@click.argument("lessons", metavar="[LESSON]...", nargs=-1)
@click.option(
    "--seeds",
    default=1,
    type=click.IntRange(1),
    help="Try the known answers under this many seeds.",
)
def build(lessons: tuple[str, ...], seeds: int) -> None:
    """Check lessons and regenerate their files (for authors).

    Derives the solved notebook, the handout and the self-check from solutions/LESSON.md. It fails,
    and writes nothing, unless the solution and every known right answer earn full marks, the blank
    handout earns none, and every known wrong answer loses points and gets its own diagnosis.
    """
    from concurrent.futures import ThreadPoolExecutor

    from autograder.authoring.build import build
    from autograder.authoring.material import editable, find_lessons
    from autograder.grading.worker_pool import cores

    material = editable()
    names = find_lessons(lessons, material.lessons)
    pool = ThreadPoolExecutor(cores())
    try:
        # A homework is made from lessons that are built already.
        for is_homework in (False, True):
            batch = [name for name in names if (name in material.homework) == is_homework]
            mapped = map if is_homework else pool.map
            for lesson in mapped(lambda name: build(material, name, seeds), batch):
                points = sum(item.points for item in lesson.items)
                click.echo(f"{lesson.id}: sound, and worth {points:g} points")
    finally:
        pool.shutdown(cancel_futures=True)


@click.command()
@click.argument("lessons", metavar="LESSON...", nargs=-1, required=True)
@click.option(
    "--versions",
    default=4,
    type=click.IntRange(1, 500),
    help="How many.  [default: 4]",
    metavar="N",
)
def quiz(lessons: tuple[str, ...], versions: int) -> None:
    """Write quiz sheets to print, from the lessons' concept questions.

    Each version has its own numbers, and its own order of questions and options. The same course
    and lessons always give the same sheets. Print them from a browser.
    """
    from autograder.authoring.build import current_lesson
    from autograder.authoring.material import Material, find_lessons
    from autograder.course.folder import current_course
    from autograder.files import write
    from autograder.viewing.quiz import quiz_pages

    course = current_course()
    material = Material(course.root)
    names = find_lessons(lessons, material.lessons)
    built = [current_lesson(material, name) for name in names]
    folder = course.root / "quizzes" / "-".join(map(material.short_name, names))
    for file, page in quiz_pages(built, versions, course.seed, course.settings.title).items():
        write(folder / file, page)
    click.echo(f"Print {os.path.relpath(folder / 'sheets.html')}, which has all the versions.")
    click.echo(f"The key for staff is {os.path.relpath(folder / 'key.html')}.")
