"""Hidden tests for lesson 20. Concept questions, and cells that staff mark, need none."""

import numpy as np
import pandas as pd
import pytest

from autograder.testing import require, require_close, require_same_table

exercise = pytest.mark.exercise
PLANTS = pd.read_csv("lib/data/plants.csv")
LINE = np.polyfit(PLANTS["water"], PLANTS["height"], 1)


@exercise("spread")
def test_spread(answer, rng):
    """Gives the largest entry less the smallest."""
    y = rng.normal(size=9)
    require_close(answer(y), np.ptp(y))


@exercise("bed_means")
def test_bed_means(answer, rng):
    """Gives each bed's means."""
    table = pd.DataFrame({"bed": list("cabcab"), "water": rng.random(6), "height": rng.random(6)})
    require_same_table(answer(table), table.groupby("bed").mean())


@exercise("centered")
def test_centered(answer, rng):
    """Takes each column's own mean from it."""
    X = rng.normal(size=(5, 3))
    require_close(answer(X), X - X.mean(axis=0))


@exercise("centered")
def test_one_column(answer):
    """Still works on a single column."""
    require_close(answer(np.array([[1.0], [3.0]])), [[-1], [1]])


@exercise("w_line")
def test_line(answer):
    """Holds the slope and the offset of the least squares line."""
    require_close(answer, LINE, 1e-3)


@exercise("at_five")
def test_prediction(answer):
    """Is the line's height at 5."""
    require_close(answer, LINE @ [5, 1], 1e-3)


@exercise("OriginLine")
def test_model(answer, rng):
    """Stores the slope, returns itself from `fit`, and predicts with that slope."""
    x, model = rng.normal(size=6), answer()
    require(model.fit(x, 3 * x) == model, "`fit` did not return the model.")
    require_close(model.slope_, 3)
    require_close(model.predict(x + 1), 3 * x + 3)


@exercise("plot_plants")
def test_points(answer, rng):
    """Draws a point for each plant."""
    x, y = rng.random((2, 7))
    require_close(answer(x, y)["points"], np.column_stack([x, y]), what="The points")


@exercise("plot_plants")
def test_labels(answer, rng):
    """Labels both axes."""
    drawn = answer(*rng.random((2, 7)))
    require(drawn["xlabel"] and drawn["ylabel"], "An axis had no label.")
