"""Runs a Jupyter server on this computer alone, until the user stops it."""

import html
import json
import os
import secrets
import signal
import socket
import subprocess
import sys
import sysconfig
import tempfile
import time
import webbrowser
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlencode

import click

from autograder.errors import LinlabError
from autograder.files import write
from autograder.runner import Json

HOST = "127.0.0.1"
SECONDS_TO_START, SECONDS_TO_STOP = 180, 20
# SIGINT too, since a shell starts background jobs with it ignored.
STOP_SIGNALS = ("SIGINT", "SIGTERM", "SIGHUP")

# These come with our dependencies. They want an exchange folder, or the network, or slow the start.
UNWANTED_IN_SERVER = (
    "jupyter_lsp",
    "jupyterlab_jupytext",
    "nbgrader.server_extensions.assignment_list",
    "nbgrader.server_extensions.course_list",
    "nbgrader.server_extensions.validate_assignment",
)
UNWANTED_IN_PAGE = (
    "@jupyter/nbgrader",
    "@jupyterlab/apputils-extension:announcements",
    "@jupyterlab/extensionmanager-extension",
    "@jupyterlab/mathjax3-extension",
    "jupyterlab-jupytext",
)


def serve(
    folder: Path,
    url_path: str,
    *,
    port: int | None,
    open_browser: bool,
    options: Sequence[str] = (),
    env: Mapping[str, str] | None = None,
) -> None:
    """Serve `folder`, print the address of `url_path`, and return after Ctrl-C.

    `options` join Jupyter's command line, and `env` its environment. nbgrader's formgrader is
    loaded only if `url_path` leads to it.
    """
    if port:
        _require_free(port)
    command = [sys.executable, "-P", "-m", "jupyterlab", *_options(folder, port), *options]
    with tempfile.TemporaryDirectory(prefix="linlab-") as name, suppress(KeyboardInterrupt):
        scratch = Path(name)
        _write_config(scratch, formgrader=url_path.startswith("/formgrader"))
        with _running(command, folder, {**_environment(scratch), **(env or {})}) as server:
            address = _address(_await_start(server, scratch), url_path)
            click.echo(f"Open this address in a browser. Ctrl-C here stops it.\n\n  {address}\n")
            if open_browser:
                _open_privately(address, scratch)
            if server.wait():
                raise LinlabError("Jupyter stopped with an error. Its own message is above.")


def _require_free(port: int) -> None:
    try:
        socket.create_server((HOST, port)).close()
    except OSError:
        raise LinlabError(f"Port {port} is not free. Choose another, or omit --port.") from None


def _options(folder: Path, port: int | None) -> list[str]:
    return [
        f"--ServerApp.root_dir={folder.resolve()}",
        f"--ServerApp.ip={HOST}",
        # The system's choice cannot collide with another server that is starting just now.
        f"--ServerApp.port={port or 0}",
        "--ServerApp.port_retries=0",
        "--ServerApp.allow_root=True",
        "--ServerApp.log_level=ERROR",
        "--LabApp.log_level=ERROR",
        "--LabApp.extension_manager=readonly",
        "--no-browser",
    ]


def _write_config(scratch: Path, formgrader: bool) -> None:
    extensions = dict.fromkeys(UNWANTED_IN_SERVER, False)
    extensions["nbgrader.server_extensions.formgrader"] = formgrader
    server: Json = {"ServerApp": {"jpserver_extensions": extensions}}
    # Without this each kernel prints a warning. Older Jupyters pass over it in a file.
    server["MappingKernelManager"] = {"transport_encryption": "auto"}
    page = {"disabledExtensions": dict.fromkeys(UNWANTED_IN_PAGE, True)}
    write(scratch / "jupyter_server_config.json", json.dumps(server))
    write(scratch / "labconfig" / "page_config.json", json.dumps(page))


def _environment(scratch: Path) -> dict[str, str]:
    return {
        **os.environ,
        "PATH": os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()]),
        "JUPYTER_TOKEN": secrets.token_hex(24),
        "JUPYTER_CONFIG_PATH": str(scratch),
        "JUPYTER_RUNTIME_DIR": str(scratch / "runtime"),
        # Our own Python is the kernel, even if the user has installed another `python3`.
        "JUPYTER_PREFER_ENV_PATH": "1",
        # JupyterLab would otherwise reopen the tabs of whichever folder it served last.
        "JUPYTERLAB_WORKSPACES_DIR": str(scratch / "workspaces"),
    }


@contextmanager
def _running(
    command: list[str], folder: Path, environment: dict[str, str]
) -> Iterator[subprocess.Popen[bytes]]:
    """Jupyter, out of the terminal's reach: it would answer Ctrl-C with a question."""
    stops = [getattr(signal, name) for name in STOP_SIGNALS if hasattr(signal, name)]
    handlers = {stop: signal.signal(stop, signal.default_int_handler) for stop in stops}
    server = subprocess.Popen(
        command, cwd=folder, env=environment, stdin=subprocess.DEVNULL, start_new_session=True
    )
    try:
        yield server
    finally:
        server.terminate()  # On this signal Jupyter shuts its kernels down.
        with suppress(subprocess.TimeoutExpired, KeyboardInterrupt):
            server.wait(SECONDS_TO_STOP)
        server.kill()
        server.wait()
        for stop, handler in handlers.items():
            signal.signal(stop, handler)


def _await_start(server: subprocess.Popen[bytes], scratch: Path) -> Json:
    """What Jupyter records about itself, once it takes connections."""
    deadline = time.monotonic() + SECONDS_TO_START
    while server.poll() is None and time.monotonic() < deadline:
        for path in scratch.glob("runtime/jpserver-*.json"):
            with suppress(OSError, ValueError):
                record: Json = json.loads(path.read_bytes())
                socket.create_connection((HOST, record["port"]), timeout=1).close()
                return record
        time.sleep(0.1)
    raise LinlabError("Jupyter did not start. If it said why, that is above.")


def _address(record: Json, url_path: str) -> str:
    # Going by the login page sets the cookies, without which the formgrader's tables stay empty.
    target = {"next": record["base_url"].rstrip("/") + url_path, "token": record["token"]}
    return f"{record['url']}login?{urlencode(target, safe='/')}"


def _open_privately(address: str, scratch: Path) -> None:
    """Go by a file, as Jupyter does: other users can read a browser's command line."""
    page = scratch / "open.html"
    write(page, f'<meta http-equiv="refresh" content="0; url={html.escape(address)}">')
    webbrowser.open(page.as_uri())
