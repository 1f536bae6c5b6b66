"""IPython as a notebook's kernel would be, but with no screen, keyboard or other programs."""

import re
import sys
from typing import Any

from IPython.core import debugger
from IPython.core.displayhook import DisplayHook
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.text import SList
from traitlets.config import Config

# These would wait for a person or change the machine. No answer depends on them.
IGNORED_MAGICS = ("conda", "debug", "mamba", "micromamba", "pdb", "pip", "uv")
REPEATS = re.compile(r"(?<!\S)-[nr] ?\d+")


class UnseenResults(DisplayHook):
    """Keeps each cell's result, for `_`, and spends no time on showing it."""

    def compute_format_data(self, result: Any) -> tuple[dict, dict]:
        return {}, {}

    def write_output_prompt(self) -> None:
        pass


class NotebookShell(InteractiveShell):
    error: BaseException | None = None

    def run(self, source: str, number: int) -> BaseException | None:
        """Run code, and return its error. `number` is its cell's, if it is the last in the cell."""
        self.error = None
        self.execution_count = number or self.execution_count
        result = self.run_cell(source, store_history=bool(number), silent=not number)
        # A magic such as `%run` shows an error without raising it.
        return result.error_before_exec or result.error_in_exec or self.error

    def showtraceback(self, exc_tuple: Any = None, *given: Any, **options: Any) -> None:
        self.error = (exc_tuple or sys.exc_info())[1]

    def showsyntaxerror(self, *given: Any, **options: Any) -> None:
        self.showtraceback()

    def showindentationerror(self) -> None:
        self.showtraceback()

    def _format_exception_for_storage(self, *given: Any, **options: Any) -> dict[str, Any]:
        return {}  # Formatting a traceback takes longer than the rest of a run.

    def ask_exit(self) -> None:
        raise SystemExit

    def enable_matplotlib(self, gui: str | None = None) -> tuple[None, str]:
        return None, "agg"

    def enable_gui(self, gui: str | None = None) -> None:
        pass

    def system(self, cmd: str) -> None:
        pass

    def getoutput(self, *given: Any, **options: Any) -> Any:
        return SList()


def start() -> NotebookShell:
    config = Config({"HistoryManager": {"enabled": False}, "ScriptMagics": {"script_magics": []}})
    shell = NotebookShell.instance(config=config, displayhook_class=UnseenResults)
    vars(debugger).update(set_trace=lambda *given: None)
    for name in IGNORED_MAGICS:
        shell.register_magic_function(lambda line: None, "line", name)
    shell.register_magic_function(lambda line, cell: None, "cell", "script")
    timeit = shell.find_line_magic("timeit")

    def time_once(line: str, cell: str | None = None) -> Any:
        return timeit(f"-n1 -r1 {REPEATS.sub('', line)}", cell)

    shell.register_magic_function(time_once, "line_cell", "timeit")
    return shell
