"""What all the mathematics shares: array types, one tolerance, and cutting work into parts."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]

TIE = 1e-9  # shares of a whole that are closer than this differ by rounding alone


def slices(total: int, size: int) -> Iterator[slice]:
    return (slice(start, min(start + size, total)) for start in range(0, total, size))


def extremes(values: NDArray[Any]) -> tuple[float, float]:
    """`values.min()` and `values.max()`, whose own overhead would add a fifth to a step."""
    return values.item(values.argmin()), values.item(values.argmax())
