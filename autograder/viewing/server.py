"""Runs a Jupyter server on this computer alone, until the user stops it."""

import json
import os
import secrets
import socket
import subprocess
import sys
import sysconfig
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlencode

from autograder.errors import LinlabError
from autograder.files import write
from autograder.runner import Json
from autograder.viewing.loopback import HOST, announce, listen, until_stopped

SECONDS_TO_START, SECONDS_TO_STOP = 180, 20

# These come with our dependencies. They want an exchange folder, or the network, or slow the start.
UNWANTED_IN_SERVER = (
    "jupyter_lsp",
    "jupyterlab_jupytext",
    "nbgrader.server_extensions.assignment_list",
    "nbgrader.server_extensions.course_list",
    "nbgrader.server_extensions.formgrader",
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

    `options` join Jupyter's command line, and `env` its environment.
    """
    if port:
        listen(port).close()
    command = [sys.executable, "-P", "-m", "jupyterlab", *_options(folder, port), *options]
    with until_stopped() as scratch:
        _write_config(scratch)
        with _running(command, folder, {**_environment(scratch), **(env or {})}) as server:
            announce(_address(_await_start(server, scratch), url_path), scratch, open_browser)
            if server.wait():
                raise LinlabError("Jupyter stopped with an error. Its own message is above.")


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


def _write_config(scratch: Path) -> None:
    extensions = dict.fromkeys(UNWANTED_IN_SERVER, False)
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
    # Going by the login page sets the cookies, and takes the token out of the address bar.
    target = {"next": record["base_url"].rstrip("/") + url_path, "token": record["token"]}
    return f"{record['url']}login?{urlencode(target, safe='/')}"
