"""A slider paints only what moves. Its pictures must match those of a full redraw."""

import io

import numpy as np
import pytest
from matplotlib import image

from autograder.runner import cells_of
from lib import frames, plots
from tests.course.solved import lessons


def pixels(picture):
    return image.imread(io.BytesIO(picture))


@pytest.mark.parametrize("lesson", lessons(), ids=lambda lesson: lesson.id)
def test_every_slider_redraws_truly_from_end_to_end(lesson, monkeypatch):
    shown = []

    def slider(canvas, draw, label, values, start, description):
        quick = frames.Frames(canvas, draw)
        quick.first(values[len(values) // 2])
        ends = [pixels(quick.next(value)) for value in (values[-1], values[1], values[0])]
        for artist in canvas.findobj():
            artist.set_animated(False)
        differing = np.abs(ends[-1] - pixels(frames.png(canvas))).max(axis=2) > 0.25
        shown.append((description, differing.mean() < 0.005, (ends[0] != ends[-1]).any()))

    for name, stand_in in [("slider", slider), ("show", lambda *given: None)]:
        monkeypatch.setattr(f"lib.figures.{lesson.id[3:]}.{name}", stand_in)
    monkeypatch.setattr(plots, "show", lambda *given: None)
    namespace = {"__name__": "__main__"}
    for cell in cells_of(lesson.solved):
        if cell.kind == "code" and not cell.source.startswith("hand_in"):
            exec(cell.source, namespace)
    assert shown and [each for each in shown if not all(each)] == []


def test_a_slider_needs_nothing_that_ipywidgets_7_lacks(monkeypatch):
    """Colab pins 7.7.1, whose widgets have no `_repr_mimebundle_`."""
    shown = []
    monkeypatch.delattr("ipywidgets.Widget._repr_mimebundle_")
    monkeypatch.setattr("IPython.display.display", lambda bundle, **_: shown.append(bundle))
    figure, ax = plots.figure()
    plots.slider(figure, lambda slope: ax.plot([0, slope]), "slope", [1, 2], 1, "A line.")
    assert shown[0].keys() == {plots.WIDGET_VIEW, "image/png", "text/plain"}
