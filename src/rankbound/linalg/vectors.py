"""Vector operations for kernels: NumPy's own allocate, and take numba seconds to compile."""

import math

import numpy as np

from rankbound.arrays import Array
from rankbound.jit import kernel

_ROOT_HALF_BITS = 0x3FE6A09E667F3BCD


@kernel
def add(target: Array, scale: float, source: Array) -> None:
    """`target` += `scale` × `source`."""
    for place in range(len(target)):
        target[place] += scale * source[place]


@kernel
def dot(left: Array, right: Array) -> float:
    total = 0.0
    for place in range(len(left)):
        total += left[place] * right[place]
    return total


@kernel
def largest(values: Array) -> float:
    result = 0.0
    for value in values:
        result = max(result, value)
    return result


@kernel
def centre(point: Array, size: int) -> None:
    """Give the first `size` entries a mean of zero."""
    mean = 0.0
    for item in range(size):
        mean += point[item] / size
    for item in range(size):
        point[item] -= mean


@kernel
def weighted_log_sum(weights: Array, values: Array) -> float:
    """Σ weight × log(value) for positive `values`, which are overwritten.

    Numba calls the C library for each logarithm. This form vectorises, and is five times as fast.
    """
    bits, total = values.view(np.int64), 0.0
    for place in range(len(values)):
        exponent = (bits[place] - _ROOT_HALF_BITS) >> 52
        bits[place] -= exponent << 52
        total += weights[place] * exponent * math.log(2)
    for place in range(len(values)):
        # The value is now within a factor √2 of 1, where log = 2 artanh(ratio) needs ten terms.
        ratio, series = (values[place] - 1) / (values[place] + 1), 0.0
        for term in range(10):
            series = series * (ratio * ratio) + 2 / (19 - 2 * term)
        total += weights[place] * ratio * series
    return total
