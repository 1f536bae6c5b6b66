"""The `linlab` command."""

import sqlite3
import sys

import click

from autograder.commands import course, grading, marking, students, viewing
from autograder.errors import LinlabError

EXIT_CODES = """\b
Exit codes:
  0    done; work that needs attention is listed, and is not an error
  1    could not be done, for the reason given
  2    the command was mistyped
  130  interrupted; run it again to go on"""


class Linlab(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def invoke(self, ctx: click.Context) -> object:
        # nbformat loads jsonschema, which would spend 1.4 s on this parser that nothing here uses.
        sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
        try:
            return super().invoke(ctx)
        except LinlabError as error:
            raise click.ClickException(str(error)) from None
        except BrokenPipeError:
            raise
        except OSError as error:
            place = f": {error.filename}" if error.filename else ""
            raise click.ClickException(f"{error.strerror or error}{place}.") from None
        except sqlite3.Error as error:
            raise click.ClickException(
                f"gradebook.db cannot be read or written: {error}. It is as it was."
            ) from None
        except KeyboardInterrupt:
            click.echo("\nInterrupted.", err=True)
            ctx.exit(130)


main = Linlab(
    name="linlab",
    help="A Jupyter course on linear regression, with its autograder. Start with `linlab demo`.",
    epilog=EXIT_CODES,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    commands=[
        course.demo,
        viewing.open_,
        viewing.present,
        course.init,
        course.release,
        grading.grade,
        marking.review,
        marking.packets,
        marking.merge,
        students.student,
        students.late,
        grading.export,
        grading.gradescope,
        course.quiz,
        course.build,
        viewing.site,
    ],
)
click.version_option(package_name="linlab")(main)
