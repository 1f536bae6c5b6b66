"""Turns a notebook that was exported as a Python script back into cells."""

import ast
import re
import warnings
from contextlib import suppress

from autograder.runner import UNPARSABLE, Json

# Exports mark their cells, and turn text into comments (Jupyter, VS Code) or strings (Colab).
CELL_START = r"# ?(?:In\[|%%|[+-]$|\+ .*(?:\[markdown\]|\w=))"
MARKER = rf"^{CELL_START}.*$|^(?=check\()"
COMMENTS = rf"((?:^(?!{CELL_START})#.*\n)++)"
STRING = r'^r?"""((?s:.*?))"""'
SCRIPT_PARTS = re.compile(f"{MARKER}|{COMMENTS}|{STRING}", re.MULTILINE)
# Put before a line, it keeps the patterns above from matching there.
SHIELD = "\ue000"


def script_cells(text: str) -> list[Json]:
    cells: list[Json] = []
    last_code: Json = {}
    # Splitting gives code, comments and a string in turn.
    for place, part in enumerate(SCRIPT_PARTS.split(_shielded(text) + "\n")):
        if not part or not part.strip():
            continue
        source = re.sub(r"(?m)^# ?", "", part) if place % 3 == 1 else part.replace(SHIELD, "")
        cell: Json = {"cell_type": "markdown", "metadata": {}, "source": source.strip("\n")}
        # Colab comments out cells that start with a magic. Other such code was meant as a comment.
        by_colab = bool(cells) and "Commented out IPython magic" in cells[-1]["source"]
        if place % 3 == 1 and re.search(r"(?m)^def ", source) and not by_colab:
            cells.append({**cell, "source": part.strip("\n")})
        elif place % 3 and not by_colab:
            cells.append(cell)
        elif last_code and cell["source"].startswith(
            (" ", "\t")
        ):  # A comment broke this block off.
            last_code["source"] += f"\n{cell['source']}"
        else:
            last_code = {**cell, "cell_type": "code", "outputs": [], "execution_count": None}
            cells.append(last_code)
    return cells


def _shielded(text: str) -> str:
    """Mark the lines inside each statement, so that a comment there is not read as a new cell."""
    lines = text.split("\n")
    with suppress(*UNPARSABLE), warnings.catch_warnings(action="ignore"):
        for node in ast.parse(text).body:
            if not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)):
                inner = slice(node.lineno, node.end_lineno)
                lines[inner] = [SHIELD + line for line in lines[inner]]
    return "\n".join(lines)
