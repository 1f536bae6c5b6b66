"""Drives `linlab`'s servers and Chromium, for the browser tests and for tools/slides.py."""

import os
import re
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import sysconfig
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import Browser, Locator, Page, Route, expect, sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
PATIENCE_MS = 180_000
ELSEWHERE = re.compile(r"^https?://(?!127\.0\.0\.1[:/])")
LINLAB = [sys.executable, "-c", "from autograder.cli import main; main()"]


@dataclass(frozen=True)
class Server:
    address: str
    process: subprocess.Popen[str]


@contextmanager
def linlab_server(
    *arguments: str, cwd: Path | None = None, env: dict[str, str] | None = None
) -> Iterator[Server]:
    """Runs `linlab ARGUMENTS --no-browser`, and stops it as a user would, with Ctrl-C."""
    command = [*LINLAB, *arguments, "--no-browser"]
    with subprocess.Popen(command, cwd=cwd, env=env, stdout=subprocess.PIPE, text=True) as process:
        try:
            addresses = (re.search(r"http://\S+", line) for line in process.stdout or [])
            address = next(filter(None, addresses), None)
            assert address, f"`linlab {' '.join(arguments)}` ended with no address"
            yield Server(address[0], process)
        finally:
            process.send_signal(signal.SIGINT)


@contextmanager
def formgrader(course: Path, browser: Browser) -> Iterator[Page]:
    """nbgrader's formgrader, in a plain `jupyter lab`. Its requests for MathJax are refused."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", f"--port={port}"]
    path = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
    env = {**os.environ, "PATH": path, "JUPYTER_TOKEN": (token := secrets.token_hex(16))}
    with (
        tempfile.TemporaryFile() as log,
        subprocess.Popen([*command, "--ip=127.0.0.1"], cwd=course, env=env, stderr=log) as server,
        browser.new_page(base_url=f"http://127.0.0.1:{port}") as page,
    ):
        try:
            while server.poll() is None and not _is_listening(port):
                time.sleep(0.2)
            page.set_default_timeout(PATIENCE_MS)
            page.route(ELSEWHERE, lambda route: route.abort())
            page.goto(f"/login?next=/formgrader&token={token}")
            yield page
        finally:
            server.terminate()


def _is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def chromium() -> Iterator[Browser]:
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu"])


@contextmanager
def offline_page(browser: Browser, width: int = 1280, height: int = 720) -> Iterator[Page]:
    """A page whose requests to other computers are refused, and fail the `with` block."""
    refused = []

    def refuse(route: Route) -> None:
        refused.append(route.request.url)
        route.abort()

    with browser.new_context(viewport={"width": width, "height": height}) as context:
        context.set_default_timeout(PATIENCE_MS)
        context.route(ELSEWHERE, refuse)
        yield context.new_page()
    assert not refused, f"The page asked the network for {refused}"


def move_slider(figure: Locator) -> None:
    """Clicks on the slider of a widget, and waits for the kernel to redraw its picture."""
    picture = figure.locator("img")
    expect(picture).to_have_attribute("src", re.compile("blob:"))
    before = picture.screenshot()
    address = picture.get_attribute("src") or ""
    figure.locator(".noUi-base").click()
    expect(picture).not_to_have_attribute("src", address)
    picture.evaluate("image => image.decode()")
    assert picture.screenshot() != before
