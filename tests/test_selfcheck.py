"""`check` and `hint`, typed into an IPython shell as a student would."""

import pytest

from tests.support import RIGHT_SLOPE, WRONG_SLOPE


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("return x @ y / (x @ x)", "✓ `fit_slope` passed all"),
        ("print('noise', 1 / np.zeros(1)); return x @ y / (x @ x)", "Hidden tests remain"),
        ("raise NotImplementedError", "○ `fit_slope` is not attempted yet"),
        ("print(x @ y / (x @ x))", "returned nothing"),
        ("return np.array([x @ y / (x @ x)])", "returned shape (1,); expected a number"),
        ("return 'two'", "returned text; expected a number"),
        ("return x, y", "returned shape (2, 3); expected a number"),
        ("return round(x @ y / (x @ x), 6)", "returned 2.071429; expected 2.07142857"),
        ("return y.sum() / x.sum()", "returned 2; expected 2.0714. Likely cause: You divided"),
        ("return y.sum() / x.sum()", "[picture]"),
        ("return x[7] + y[0]", "raised IndexError at `return x[7] + y[0]`"),
        ("return x.sum()", "never uses its argument `y`"),
        ("w = x @ y / (x @ x); x *= 2; return w", "changed its input `x`"),
        (
            "return np.linalg.lstsq(x[:, None], y)[0][0]",
            "`numpy.linalg.lstsq`, which is off limits",
        ),
        ("from scipy import linalg", "`scipy`, which is off limits"),
        ("raise SystemExit", "raised SystemExit"),
    ],
)
def test_check_says_the_first_thing_wrong(cell, body, said):
    printed = cell(f"def fit_slope(x, y):\n    {body}\ncheck(fit_slope)")
    assert said in printed and "noise" not in printed


def test_check_points_to_an_earlier_answer_that_is_wrong(cell):
    cell("def fit_hinged_slope(x, y, x0, y0):\n    return fit_slope(x - x0, y)")
    assert "calls `fit_slope`, which fails" in cell(f"{WRONG_SLOPE}\ncheck(fit_hinged_slope)")
    assert "You shifted `x` but not `y`" in cell(f"{RIGHT_SLOPE}\ncheck(fit_hinged_slope)")


def test_check_sees_a_banned_call_through_an_alias_and_a_helper(cell):
    cell("from numpy import polyfit as f\ndef helper(x, y):\n    return f(x, y, 1)[0]")
    assert "off limits" in cell("def fit_slope(x, y):\n    return helper(x, y)\ncheck(fit_slope)")


def test_check_does_not_take_an_attribute_for_a_banned_import_of_the_same_name(cell):
    cell("from scipy.linalg import norm")
    answer = "def fit_slope(x, y):\n    return x @ y / np.linalg.norm(x) ** 2"
    assert "✓" in cell(f"{answer}\ncheck(fit_slope)")
    assert "off limits" in cell(f"{answer.replace('np.linalg.', '')}\ncheck(fit_slope)")


def test_check_names_the_blank_function_that_an_answer_waits_for(cell):
    cell("def fit_slope(x, y):\n    raise NotImplementedError")
    cell("def fit_hinged_slope(x, y, x0, y0):\n    return fit_slope(x - x0, y - y0)")
    assert "calls `fit_slope`, which is not written yet" in cell("check(fit_hinged_slope)")
    assert "once `fit_slope` passes" in cell("assert not ready(fit_slope)")


def test_check_takes_a_lambda_and_explains_what_it_cannot_take(cell):
    assert "✓" in cell("fit_slope = lambda x, y: x @ y / (x @ x)\ncheck(fit_slope)")
    for mistake in ["check('fit_slop')", "check(2.07)", "hint(len)"]:
        assert "by its name alone" in cell(mistake)


def test_hints_come_one_at_a_time(cell):
    cell(RIGHT_SLOPE)
    hints = [cell("hint(fit_slope)") for _ in range(4)]
    assert [each[:11] for each in hints] == [f"Hint {n} of 3" for n in (1, 2, 3, 1)]
