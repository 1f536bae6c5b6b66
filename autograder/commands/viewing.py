"""The commands that show lessons: `open`, `present` and `site`."""

from pathlib import Path
from urllib.parse import quote

import click

FOLDER = click.Path(file_okay=False, path_type=Path)

port_option = click.option(
    "--port",
    type=click.IntRange(1, 65535),
    metavar="PORT",
    help="The port to listen on.  [default: any free one]",
)
no_browser_option = click.option(
    "--no-browser", is_flag=True, help="Print the address, and do not open a browser."
)


@click.command("open")
@click.argument("lesson", required=False)
@click.option(
    "--dir", "folder", type=FOLDER, help="Where your work is kept.  [default: ./linlab-work]"
)
@port_option
@no_browser_option
def open_(lesson: str | None, folder: Path | None, port: int | None, no_browser: bool) -> None:
    """Work on the lessons in JupyterLab.

    Copies the handouts into a folder of your own, and opens LESSON (a name, or a number such as
    02) or else the folder. A notebook that you have changed is never overwritten, and is found
    again if you rename it, so run this again to carry on. Ctrl-C stops JupyterLab.
    """
    from autograder.authoring.material import find_lesson, nearest
    from autograder.viewing import workspace
    from autograder.viewing.server import serve

    material = nearest()
    name = find_lesson(lesson, workspace.handouts(material)) if lesson else ""
    folder = folder or workspace.default_folder()
    for outdated in workspace.update(material, folder):
        click.echo(
            f"The course has a newer {outdated}.ipynb. Yours is kept. For the new one, move yours "
            "out of the folder and run this again."
        )
    click.echo(f"Your work is in {folder.resolve()}")
    notebook = quote(workspace.notebook_to_open(material, name, folder)) if name else ""
    serve(folder, f"/lab/tree/{notebook}".rstrip("/"), port=port, open_browser=not no_browser)


@click.command()
@click.argument("lesson")
@click.option("--answers", is_flag=True, help="Show the solutions and the model answers too.")
@port_option
@no_browser_option
def present(lesson: str, answers: bool, port: int | None, no_browser: bool) -> None:
    """Show a lesson as live slides.

    LESSON is a name, or a number such as 02. Its cells run as the deck opens, so the sliders
    work. No network is needed, and edits made on the slides are not kept. Ctrl-C stops the server.

    \b
    Space, or the right arrow        next slide
    Shift-Space, or the left arrow   previous slide
    Up and down arrows               move the slider one step
    T                                speaker view, with the notes
    F                                full screen
    B                                black screen
    Shift-Enter                      run the code that you are editing
    """
    from autograder.authoring.material import find_lesson, nearest
    from autograder.viewing import slideshow

    material = nearest()
    name = find_lesson(lesson, material.lessons)
    slideshow.present(material, name, answers=answers, port=port, open_browser=not no_browser)


@click.command()
@click.argument("folder", metavar="[DIR]", type=FOLDER, default="site")
def site(folder: Path) -> None:
    """Write the lessons as a static website.

    The pages have figures and math, and no answers. They need no server and no network. DIR
    (default: ./site) must be new, empty, or a site that this command wrote.
    """
    from autograder.authoring.material import nearest
    from autograder.viewing.site import write_site

    click.echo(f"Open {write_site(nearest(), folder).resolve().as_uri()}")
