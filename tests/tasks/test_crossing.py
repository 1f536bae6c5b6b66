"""Tables and gaps, as they cross to a test and are compared there."""

import json

import numpy as np
import pandas as pd
import pytest

from autograder.sandbox.wire import Decoder, Encoder, Unsupported
from autograder.testing import Mistake, require_close, require_same_table

VISITS = pd.DataFrame(
    {
        "day": pd.to_datetime(["2026-01-02", None, "2026-01-01"]),
        "place": pd.Categorical(["b", "a", "b"]),
        "note": ["x", None, "z"],
        "count": pd.array([1, None, 3], dtype="Int64"),
        "wait": [1.5, np.nan, 2.0],
    },
    index=pd.Index([7, 7, 3], name="id"),
)
BY_TWO = VISITS.groupby(["place", "note"], observed=True)[["wait"]].agg(["mean", "max"])


def crossed(value):
    encoder = Encoder(lambda function: [])
    tree = json.loads(json.dumps(encoder.encode(value)))
    return Decoder(lambda *_: None, bytes(encoder.blob)).decode(tree)


@pytest.mark.parametrize("table", [VISITS, VISITS[:0], BY_TWO, VISITS.set_index("day")])
def test_a_table_arrives_with_its_labels_types_and_gaps(table):
    pd.testing.assert_frame_equal(crossed(table), table)
    pd.testing.assert_series_equal(crossed(table.iloc[:, -1]), table.iloc[:, -1])


def test_parts_that_make_no_table_are_no_error():
    assert isinstance(Decoder(lambda *_: None, b"").decode(["table", ["dict", {}]]), Unsupported)


def test_tables_are_compared_by_their_labels():
    require_same_table(crossed(VISITS.assign(day=VISITS["day"].dt.date).iloc[:, ::-1]), VISITS)
    require_same_table(VISITS.iloc[[2, 0, 1]], VISITS, any_order=True)
    for wrong, words in [(VISITS[::-1], "order"), (VISITS.fillna({"wait": 0}), "gaps")]:
        with pytest.raises(Mistake, match=words):
            require_same_table(wrong, VISITS)


def test_nan_is_wanted_just_where_it_is_expected():
    require_close([1, np.nan], [1, np.nan])
    for wrong in ([1, 0], [np.nan, np.nan], [2, np.nan], "text"):
        with pytest.raises(Mistake):
            require_close(wrong, [1, np.nan])
