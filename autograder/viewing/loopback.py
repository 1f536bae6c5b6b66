"""What our servers share: a port on this computer alone, a browser, and stopping on Ctrl-C."""

import html
import signal
import socket
import tempfile
import webbrowser
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import click

from autograder.errors import LinlabError
from autograder.files import write

HOST = "127.0.0.1"
# SIGINT too, since a shell starts background jobs with it ignored.
STOP_SIGNALS = ("SIGINT", "SIGTERM", "SIGHUP")


def listen(port: int) -> socket.socket:
    try:
        return socket.create_server((HOST, port))
    except OSError:
        raise LinlabError(f"Port {port} is not free. Choose another, or omit --port.") from None


@contextmanager
def until_stopped() -> Iterator[Path]:
    """Give the block a private folder, and end the block quietly on Ctrl-C or a like signal."""
    stops = [getattr(signal, name) for name in STOP_SIGNALS if hasattr(signal, name)]
    handlers = {stop: signal.signal(stop, signal.default_int_handler) for stop in stops}
    try:
        with tempfile.TemporaryDirectory(prefix="linlab-") as name, suppress(KeyboardInterrupt):
            yield Path(name)
    finally:
        for stop, handler in handlers.items():
            signal.signal(stop, handler)


def announce(address: str, scratch: Path, open_browser: bool) -> None:
    click.echo(f"Open this address in a browser. Ctrl-C here stops it.\n\n  {address}\n")
    if open_browser:
        # By way of a file, as Jupyter does: other users can read a browser's command line.
        page = scratch / "open.html"
        write(page, f'<meta http-equiv="refresh" content="0; url={html.escape(address)}">')
        webbrowser.open(page.as_uri())
