import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from regretlab.parametric.trust_region import diagonalise, farthest_point, maximise_on_ball

ENTRIES = st.sampled_from([0.0, 1.0, -1.0, 1e-12]) | st.floats(-3, 3).map(lambda x: round(x, 9))
seeded = settings(derandomize=True, deadline=None, max_examples=200)


@pytest.mark.parametrize(
    ("w", "h", "value"),
    [
        ([0, 0], [3, 4], 10),  # linear
        ([-2, -4], [1, 1], 0.75),  # interior, at (1/2, 1/4)
        ([2, 0], [0, 1], 2.5),  # hard case, at (±√3/2, 1/2)
        ([2, 0], [1e-14, 1], 2.5),
        ([0, 0], [0, 0], 0),
    ],
)
def test_hand_worked_maxima(w, h, value):
    assert maximise_on_ball(np.array(w, float), np.array(h, float), np.empty(2)) == pytest.approx(value)


@seeded
@given(arrays(float, 3, elements=ENTRIES), arrays(float, 3, elements=ENTRIES))
def test_no_sampled_point_beats_either_maximum(w, h):
    rng = np.random.default_rng(0)
    sphere = rng.normal(size=(3000, 3))
    sphere /= np.linalg.norm(sphere, axis=1, keepdims=True)
    ball = np.vstack([sphere, sphere * rng.random((3000, 1))])
    u = np.empty(3)

    value = maximise_on_ball(w, h, u)
    assert u @ u <= 1 + 1e-9
    assert value == pytest.approx(w @ u**2 + 2 * h @ u)
    assert value >= (ball**2 @ w + 2 * ball @ h).max() - 1e-9

    w = abs(w)
    value = farthest_point(w, h, u, np.empty(3))
    assert u @ u == pytest.approx(1)
    assert value == pytest.approx(h @ u + np.sqrt(w @ u**2), abs=1e-9)
    assert value >= (sphere @ h + np.sqrt(sphere**2 @ w)).max() - 1e-9


@seeded
@given(arrays(float, (4, 4), elements=ENTRIES))
def test_rotations_agree_with_lapack(half):
    matrix, values, vectors = half + half.T, np.empty(4), np.empty((4, 4))
    diagonalise(matrix.copy(), values, vectors)
    np.testing.assert_allclose(np.sort(values), np.linalg.eigvalsh(matrix), atol=1e-10)
    np.testing.assert_allclose(vectors * values @ vectors.T, matrix, atol=1e-10)
