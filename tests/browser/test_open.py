import os
import signal

import psutil
import pytest
from playwright.sync_api import expect

from autograder.authoring.material import shipped
from autograder.files import write
from autograder.viewing.workspace import update
from tests.browser.driving import move_slider
from tests.browser.lab import open_notebook, run_all
from tests.support import LESSON, Homework

pytestmark = pytest.mark.browser


def test_a_handout_runs_in_jupyterlab_and_its_slider_redraws(start_linlab, page, tmp_path):
    server = start_linlab("open", "02", env={**os.environ, "PATH": os.defpath})
    # JupyterLab draws only the cells in view, so bring them all into view.
    page.set_viewport_size({"width": 1100, "height": 16000})
    open_notebook(page, server.address)
    run_all(page)

    expect(page.locator(".jp-OutputArea", has_text="no work yet")).to_contain_text("linlab-work")
    assert not page.locator("[data-mime-type='application/vnd.jupyter.stderr']").count()
    assert not page.locator(".jp-Dialog, .Toastify__toast").count()
    move_slider(page.locator(".widget-vbox").first)

    children = psutil.Process(server.process.pid).children(recursive=True)
    server.process.send_signal(signal.SIGINT)
    assert server.process.wait(60) == 0
    assert not psutil.wait_procs(children, timeout=30)[1]


def test_renamed_work_is_reopened_and_hand_in_follows_a_rename(start_linlab, page, tmp_path):
    work = tmp_path / "linlab-work"
    update(shipped(), work)
    (work / f"{LESSON}.ipynb").unlink()
    for name in ("a twin.ipynb", "my work.ipynb"):
        write(work / name, Homework().save())
    page.set_viewport_size({"width": 1100, "height": 16000})
    open_notebook(page, start_linlab("open", "02").address)
    expect(page.locator(".lm-TabBar-tab", has_text="my work.ipynb")).to_be_visible()
    assert not (work / f"{LESSON}.ipynb").exists()

    page.get_by_role("menuitem", name="File", exact=True).click()
    page.get_by_role("menuitem", name="Rename Notebook").click()
    page.locator(".jp-Dialog input").fill("final.ipynb")
    page.keyboard.press("Enter")
    expect(page.locator(".lm-TabBar-tab", has_text="final.ipynb")).to_be_visible()
    (work / "a twin.ipynb").touch()
    run_all(page)
    report = page.locator(".jp-OutputArea", has_text="Upload ")
    expect(report).to_contain_text(f"Upload {work / 'final.ipynb'}")
    expect(report).to_contain_text("✓ `fit_hinged_slope` passes")
