"""Commands for marking by hand: `review`, `packets` and `merge`."""

import os
from pathlib import Path

import click

from autograder.commands.grading import checked_course, released
from autograder.commands.viewing import no_browser_option, port_option


@click.command()
@click.argument("lesson", required=False)
@port_option
@no_browser_option
def review(lesson: str | None, port: int | None, no_browser: bool) -> None:
    """Mark written answers, one question at a time.

    Opens a page on this machine only, on LESSON or else on the latest one that awaits marks. You
    can also settle or override any score for code there. Each change is saved at once. Press ? on
    the page for its keys. Ctrl-C stops it, and brings the feedback and the report up to date.
    """
    from autograder.workflow.review import review

    course = checked_course()
    review(course, released(course, lesson) if lesson else "", port, not no_browser)


@click.command()
@click.argument("lesson")
@click.argument("markers", metavar="MARKER...", nargs=-1, required=True)
def packets(lesson: str, markers: tuple[str, ...]) -> None:
    """Share out a lesson's unmarked answers among markers.

    Writes one file for each MARKER, which is a name, as in `linlab packets 02 Ana Ben`. The file
    opens in any browser, with no network. It holds no student's name and no hidden test. Give the
    files that the markers send back to `linlab merge`.
    """
    from autograder.formats.text import counted
    from autograder.workflow.packets import write_packets

    course = checked_course()
    for path, answers in write_packets(course, released(course, lesson), markers).items():
        click.echo(f"{os.path.relpath(path)}: {counted(answers, 'answer')}")
    click.echo("\nSend each marker their file. Give what they send back to `linlab merge`.")


@click.command()
@click.argument("paths", metavar="FILE...", nargs=-1, required=True, type=Path)
def merge(paths: tuple[Path, ...]) -> None:
    """Take in the marks that come back from packets.

    Merging a file again is safe. A mark never replaces one that its marker has not seen: such a
    conflict is listed, and `linlab review` lets you choose.
    """
    from autograder.commands.summary import print_list
    from autograder.formats.text import counted
    from autograder.workflow.packets import merge

    merged = merge(checked_course(), paths)
    known = f", and {merged.known:,} were there already" if merged.known else ""
    click.echo(f"Stored {counted(merged.stored, 'mark')}{known}.")
    print_list("Conflicts", merged.conflicts)
    print_list("Not stored", merged.refusals)
    for overview in merged.overviews:
        left = f"{counted(overview.awaiting_review, 'answer')} still to mark."
        click.echo(f"\n{overview.lesson.id}: {left} {overview.conflicts_remark}".rstrip())
