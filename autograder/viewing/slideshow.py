"""`linlab present`: lays a deck out in a temporary folder, and serves it with RISE."""

import json
import tempfile
from pathlib import Path

from autograder.authoring.material import Material
from autograder.files import write, write_tree
from autograder.runner import serialize
from autograder.viewing.deck import deck_of, solution_files
from autograder.viewing.server import serve
from autograder.viewing.solved import read_solved

ASSETS = Path(__file__).parent / "assets"
EXTENSION = {
    "name": "linlab-deck",
    "version": "1.0.0",
    "jupyterlab": {"extension": True, "_build": {"load": "static/deck.js", "extension": "deck"}},
}
# Enough for a figure that fills a full HD projector. More would slow the sliders down.
FIGURE_DPI = 160


def present(
    material: Material, lesson: str, *, answers: bool, port: int | None, open_browser: bool
) -> None:
    with tempfile.TemporaryDirectory(prefix="linlab-deck-") as scratch:
        served, private = Path(scratch, "served"), Path(scratch, "private")
        lay_out(material, lesson, served, private, answers)
        serve(
            served,
            f"/rise/{lesson}.ipynb",
            port=port,
            open_browser=open_browser,
            env={"JUPYTER_PATH": str(private), "MATPLOTLIBRC": str(private)},
        )


def lay_out(material: Material, lesson: str, served: Path, private: Path, answers: bool) -> None:
    """The browser can read all of `served`, and only the extension in `private`."""
    solved = read_solved(material, lesson)
    write(served / f"{lesson}.ipynb", serialize(deck_of(solved, None if answers else private)))
    write_tree(served / "lib", material.lib([lesson]))
    write_tree(private, solution_files(solved))
    write(private / "matplotlibrc", f"savefig.dpi: {FIGURE_DPI}\n")
    extension = private / "labextensions" / "linlab-deck"
    write(extension / "package.json", json.dumps(EXTENSION))
    for name in ("deck.js", "deck.css", "flow.js"):
        write(extension / "static" / name, (ASSETS / name).read_bytes())
