"""nbgrader's settings for this course. Linlab's own are in course.toml."""

from pathlib import Path

from sqlalchemy import URL

from autograder.lesson import CODE_STUB

c = get_config()  # type: ignore[name-defined]  # noqa: F821
root = Path(__file__).resolve().parent

c.CourseDirectory.root = str(root)
# Quoted, since a `?` or `%` in the folder's name would mean something.
c.CourseDirectory.db_url = str(URL.create("sqlite", database=str(root / "gradebook.db")))
c.CourseDirectory.course_id = "linlab"
# On JupyterHub, point this at the shared exchange folder.
c.Exchange.root = str(root / "exchange")
# Spares the formgrader two queries and a file check for every submission, on every page.
c.ExchangeSubmit.strict = True

c.ClearSolutions.code_stub = {"python": CODE_STUB}

c.Autograde.pre_convert_hook = "autograder.workflow.nbgrader_hooks.whatever_its_name"
c.Autograde.exporter_class = "autograder.workflow.nbgrader_hooks.Repair"
c.Autograde.sanitize_preprocessors = [
    "nbgrader.preprocessors.ClearOutput",
    "nbgrader.preprocessors.OverwriteKernelspec",
    "nbgrader.preprocessors.OverwriteCells",
    "nbgrader.preprocessors.CheckCellMetadata",
]
# Without this line nbgrader's own executor runs each notebook, with no confinement.
c.Autograde.autograde_preprocessors = ["autograder.workflow.nbgrader_hooks.Grade"]
# Where code cannot be confined, and only for work that you trust:
# c.Grade.unconfined = True

# The usual columns, with names quoted and never taken for formulas.
c.ExportApp.plugin_class = "autograder.workflow.nbgrader_hooks.Export"
