"""The course's look, and the three things every picture needs: `figure`, `show` and `slider`."""

import base64
from collections.abc import Callable, Sequence
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

from lib.frames import Frames, png

# Okabe and Ito's palette, which readers with any common color blindness can tell apart.
BLUE, ORANGE, GREEN, RED = "#0072B2", "#E69F00", "#009E73", "#D55E00"
PURPLE, SKY, GRAY, BLACK = "#CC79A7", "#56B4E9", "#8A8A8A", "#222222"
WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"

matplotlib.rcParams.update(
    {
        "axes.prop_cycle": cycler(color=[BLUE, ORANGE, GREEN, RED, PURPLE, SKY]),
        "axes.spines.right": False,
        "axes.spines.top": False,
        "axes.titlesize": 14,
        "font.size": 13,
        "legend.fontsize": 12,
        "legend.frameon": False,
        "lines.linewidth": 2.5,
    }
)


def figure(
    panels: int = 1, width: float | None = None, height: float = 3.8, **options: Any
) -> tuple[Figure, Any]:
    """A figure that fits on a slide, and its axes: one, or an array of them side by side."""
    size = (width or (7.5 if panels == 1 else 10.5), height)
    canvas = Figure(figsize=size, dpi=100, layout="constrained")
    return canvas, canvas.subplots(1, panels, **options)


def points(ax: Axes, x: Any, y: Any, **options: Any) -> None:
    """Data as dots, smaller and fainter when there are many."""
    size, alpha = (3, 0.25) if len(x) > 400 else (6.5, 0.85)
    style = {"color": BLUE, "markersize": size, "alpha": alpha, "markeredgewidth": 0}
    ax.plot(x, y, **{"marker": "o", "linestyle": "none", **style, **options})


def show(canvas: Figure, description: str) -> None:
    """Display a figure. Screen readers say `description`."""
    _display(png(canvas), description, {})


def slider(
    canvas: Figure,
    draw: Callable[[Any], object],
    label: str,
    values: Sequence[Any],
    start: Any,
    description: str,
) -> None:
    """Display a figure with a slider under it.

    What is on the axes already stays, and so do their limits. `draw(value)` adds the parts that
    move. Readers with no kernel see the still picture for the value nearest to `start`.
    """
    import ipywidgets

    frames = Frames(canvas, draw)
    start = min(values, key=lambda value: abs(value - start))
    picture = ipywidgets.Image(value=frames.first(start), layout={"max_width": "100%"})
    handle = ipywidgets.SelectionSlider(
        options=[(f"{round(value, 10):g}", value) for value in values],
        value=start,
        description=label,
        style={"description_width": "initial"},
        layout={"width": "620px", "max_width": "95%"},
    )
    handle.observe(lambda change: setattr(picture, "value", frames.next(change.new)), "value")
    box = ipywidgets.VBox([picture, handle], layout={"align_items": "flex-start"})
    # Spelled out, since ipywidgets 7, which Colab has, offers no method that returns it.
    view = {"version_major": 2, "version_minor": 0, "model_id": box.model_id}
    _display(bytes(picture.value), description, {WIDGET_VIEW: view})


def _display(picture: bytes, description: str, widget: dict[str, Any]) -> None:
    from IPython.display import display

    bundle = {**widget, "image/png": base64.b64encode(picture).decode(), "text/plain": description}
    display(bundle, metadata={"image/png": {"alt": description}}, raw=True)
