"""What a function has drawn with matplotlib, as plain data that a test can look at."""

from collections.abc import Callable
from typing import Any

import numpy as np

NO_LINE = ("None", "", " ")


def describing(draw: Callable[..., Any]) -> Callable[..., dict[str, Any]]:
    """Return a function that calls `draw`, and returns a description of its plot."""

    def call(*args: Any, **kwargs: Any) -> dict[str, Any]:
        from matplotlib import pyplot

        show, close, before = pyplot.show, pyplot.close, set(pyplot.get_fignums())
        # Both would take the figure away before it is read.
        vars(pyplot).update(show=lambda *_, **__: None, close=lambda *_, **__: None)
        try:
            pyplot.figure()
            result = draw(*args, **kwargs)
            returned = [getattr(result, "figure", None)] if hasattr(result, "get_children") else []
            new = [pyplot.figure(x) for x in pyplot.get_fignums() if x not in before]
            return _described([*filter(None, returned), *new])
        finally:
            vars(pyplot).update(show=show, close=close)
            for number in set(pyplot.get_fignums()) - before:
                close(number)

    return call


def doubt_on_plot(described: Any) -> str:
    has_more = isinstance(described, dict) and described.get("is_partial") is True
    return "its plot has shapes that the tests cannot read" if has_more else ""


def _described(figures: list[Any]) -> dict[str, Any]:
    """The first panel that has data, with all such panels under "panels"."""
    from matplotlib.figure import Figure

    panels = [_panel(ax) for figure in dict.fromkeys(figures) for ax in figure.axes if _is_used(ax)]
    first = panels[0] if panels else _panel(Figure().subplots())
    return {**first, "panels": panels, "is_partial": any(x["is_partial"] for x in panels)}


def _is_used(ax: Any) -> bool:
    return bool(ax.has_data() and ax.get_label() != "<colorbar>")


def _panel(ax: Any) -> dict[str, Any]:
    from matplotlib.collections import PathCollection
    from matplotlib.patches import Rectangle

    # A line from `axhline` is not in the data's units.
    curves = [line for line in ax.lines if line.get_transform() == ax.transData]
    dots = [x.get_offsets() for x in ax.collections if isinstance(x, PathCollection)]
    dots += [line.get_xydata() for line in curves if line.get_marker() not in NO_LINE]
    bars = [[x.get_center()[0], x.get_height()] for x in ax.patches if isinstance(x, Rectangle)]
    legend, titles = ax.get_legend(), (ax.get_title(side) for side in ("center", "left", "right"))
    shapes = [*ax.collections, *ax.patches, *ax.images]
    return {
        "is_partial": not all(isinstance(x, PathCollection | Rectangle) for x in shapes),
        "points": np.concatenate([np.empty((0, 2)), *map(np.asarray, dots)]),
        "lines": [np.asarray(x.get_xydata()) for x in curves if x.get_linestyle() not in NO_LINE],
        "bars": np.array(bars, dtype=float).reshape(-1, 2),
        "title": next(filter(None, titles), ax.figure.get_suptitle()),
        "xlabel": ax.get_xlabel() or ax.figure.get_supxlabel(),
        "ylabel": ax.get_ylabel() or ax.figure.get_supylabel(),
        "xscale": ax.get_xscale(),
        "yscale": ax.get_yscale(),
        "legend": [text.get_text() for text in legend.get_texts()] if legend else [],
    }
